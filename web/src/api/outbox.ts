/** Answers given without a signal. They wait in IndexedDB for the page or the service worker to send them. */
import { get, update } from "idb-keyval";
import { failedWith, isPassing, messageOf, serverTime } from "./http";
import { api } from "./routes";
import type { NewAnswer, Question } from "./types";

interface Unsent {
  id: string;
  answer: NewAnswer;
  givenAt: number;
}

export const OUTBOX = "outbox";
// A question's usual life. The server dates an answer by its arrival, so an older one would pass for fresh.
const LONGEST_WAIT_MS = 60 * 60_000;

export const unsentAnswers = async () => (await get<Unsent[]>(OUTBOX)) ?? [];

const keepOnly = (wanted: (unsent: Unsent) => boolean, ...added: Unsent[]) =>
  update<Unsent[]>(OUTBOX, (all = []) => [...all.filter(wanted), ...added]);

/** The question with the answer in it, or null if the answer has to wait. */
export async function sendOrKeep(id: string, answer: NewAnswer): Promise<Question | null> {
  await keepOnly((other) => other.id !== id);
  try {
    return await api.answer(id, answer);
  } catch (error) {
    if (!isPassing(error)) throw error;
    await keepOnly(() => true, { id, answer, givenAt: serverTime() });
    return null;
  }
}

/** Sends what waits. Sending one twice is harmless, as a device's second answer replaces its first. */
export async function sendUnsent(): Promise<{ sent: Question[]; lapsed: string[]; refusal?: string }> {
  const sent: Question[] = [];
  const lapsed: string[] = [];
  let refusal: string | undefined;
  for (const { id, answer, givenAt } of await unsentAnswers()) {
    try {
      if (serverTime() - givenAt > LONGEST_WAIT_MS) lapsed.push(id);
      else sent.push(await api.answer(id, answer));
    } catch (error) {
      if (isPassing(error)) break;
      if (failedWith(error, 403, 422)) refusal = messageOf(error);
      lapsed.push(id);
    }
    await keepOnly((other) => other.id !== id || other.givenAt !== givenAt);
  }
  return { sent, lapsed, refusal };
}

/** Asks the browser to wake the service worker when the signal is back. Only Chromium's can. */
export async function sendInBackground(registration?: ServiceWorkerRegistration): Promise<void> {
  const { sync } = (registration ?? {}) as { sync?: { register(tag: string): Promise<void> } };
  await sync?.register(OUTBOX).catch(() => {});
}
