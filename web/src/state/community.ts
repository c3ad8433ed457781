/** What this person has thanked, judged, posted and hidden. The server tells nobody, so the browser remembers. */
import { type Signal, signal } from "@preact/signals";
import { api } from "../api/routes";
import type { Schemas } from "../api/types";
import { dismiss, followedQuestion } from "./questions";
import { personal, remembered } from "./stored";

export type Post = Schemas["Subject"] & { text: string };

export const thankedIds = personal<string[]>("thanked", []);
export const helpedIds = personal<string[]>("helped", []);
export const rightIds = personal<string[]>("right", []);
export const wrongIds = personal<string[]>("wrong", []);
export const ownNoteIds = personal<string[]>("notes", []);
/** Reported, blocked or taken back. */
export const hiddenIds = personal<string[]>("hidden", []);
/** The post that the report dialog is open for. */
export const reporting = signal<Post | null>(null);

export const unhidden = <T extends { id: string }>(posts: T[]) =>
  posts.filter(({ id }) => !hiddenIds.value.includes(id));

function add(ids: Signal<string[]>, id: string): void {
  ids.value = remembered(ids.value, id);
}

export async function thank(questionId: string, answerId: string): Promise<void> {
  await api.thank(questionId, answerId);
  add(thankedIds, answerId);
}

export async function sayItHelped(id: string): Promise<void> {
  await api.helped(id);
  add(helpedIds, id);
}

export async function judge(id: string, right: boolean): Promise<void> {
  await api.judge(id, right);
  const [chosen, other] = right ? [rightIds, wrongIds] : [wrongIds, rightIds];
  add(chosen, id);
  other.value = other.value.filter((judged) => judged !== id);
}

export async function postNote(placeId: string, text: string): Promise<void> {
  add(ownNoteIds, (await api.postNote(placeId, text)).id);
}

export async function withdrawNote(id: string): Promise<void> {
  await api.withdrawNote(id);
  add(hiddenIds, id);
}

export async function hide(id: string): Promise<void> {
  add(hiddenIds, id);
  if (followedQuestion(id)) await dismiss(id);
}
