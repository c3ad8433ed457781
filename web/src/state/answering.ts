/** This device's answers: given, sent, or waiting for a signal. */
import { effect, signal, untracked } from "@preact/signals";
import { failedWith } from "../api/http";
import { sendInBackground, sendOrKeep, sendUnsent, unsentAnswers } from "../api/outbox";
import { api } from "../api/routes";
import type { NewAnswer, Question, Schemas } from "../api/types";
import { isOpen, withQuestion } from "../logic/progress";
import { now } from "./clock";
import { connection, dropInvitation } from "./questions";
import { personal, remembered } from "./stored";
import { say } from "./toast";

// For when the stream stays up but answers are refused for a while, as without the database.
const RETRY_MS = 30_000;
// Long enough to see a second opinion come in. Any longer, and a day's thanks bury the next question.
const THANKED_MS = 120_000;

/** The questions answered since the page opened, latest first, as they stood afterwards. */
export const answered = signal<Question[]>([]);
export const unsentIds = signal<string[]>([]);
export const passedIds = personal<string[]>("passed", []);

const thankedUntil = new Map<string, number>();

/** Those whose card still thanks this person, or waits for a signal. */
export const justAnswered = () =>
  answered.value
    .filter((question) => isOpen(question, now()))
    .filter(({ id }) => unsentIds.value.includes(id) || Number(thankedUntil.get(id)) > now());

function keepAnswered(question: Question): void {
  thankedUntil.set(question.id, now() + THANKED_MS);
  answered.value = withQuestion(answered.value, question);
}

async function readOutbox(): Promise<void> {
  unsentIds.value = (await unsentAnswers()).map(({ id }) => id);
}

export async function answer(question: Question, given: NewAnswer): Promise<void> {
  const after = await sendOrKeep(question.id, given).catch((error) => {
    if (failedWith(error, 404, 409)) dropInvitation(question.id);
    throw error;
  });
  await readOutbox();
  keepAnswered(after ?? question);
  dropInvitation(question.id);
  if (!after) await sendInBackground(await navigator.serviceWorker?.getRegistration());
}

export async function pass(id: string, reason: Schemas["Pass"]["reason"]): Promise<void> {
  await api.pass(id, reason);
  passedIds.value = remembered(passedIds.value, id);
  dropInvitation(id);
}

async function emptyOutbox(): Promise<void> {
  const { sent, lapsed, refusal } = await sendUnsent();
  for (const question of sent) keepAnswered(question);
  answered.value = answered.value.filter(({ id }) => !lapsed.includes(id));
  await readOutbox();
  if (refusal) say(`An answer of yours was not accepted. ${refusal}`);
  else if (lapsed.length) say("The signal came back too late for an answer of yours, so it was not sent.");
}

export function sendWhenConnected(): void {
  readOutbox();
  effect(() => {
    if (connection.value === "live") untracked(emptyOutbox);
  });
  setInterval(() => unsentIds.value.length && emptyOutbox(), RETRY_MS);
}
