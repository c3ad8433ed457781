/** The questions that this device follows or is invited to answer, kept up to date by the stream. */
import { batch, signal } from "@preact/signals";
import { api } from "../api/routes";
import { Stream } from "../api/stream";
import type { Message, NewQuestion, Question } from "../api/types";
import { withQuestion } from "../logic/progress";
import { forgetPerson, personal, remembered } from "./stored";

export interface Invitation {
  question: Question;
  /** Sent because the person is usually there at this hour, not because they are known to be. */
  usual: boolean;
}

export const followed = personal<Question[]>("followed", []);
/** Those that this browser asked, as against followed from a link. */
export const askedIds = personal<string[]>("asked", []);
export const invitations = personal<Invitation[]>("invitations", []);
export const connection = signal<"none" | "live" | "lost">("none");
/** How often a question has left the inbox, for whatever reason. */
export const endings = signal(0);

/** What was known before this connection, and which the server has not mentioned on it yet. */
let unconfirmed = new Set<string>();

export const followedQuestion = (id?: string) => followed.value.find((question) => question.id === id);
export const invitationTo = (id: string) => invitations.value.find(({ question }) => question.id === id);

export function dropInvitation(id: string): void {
  endings.value++;
  invitations.value = invitations.value.filter(({ question }) => question.id !== id);
}

function dropFollowed(id: string): void {
  followed.value = followed.value.filter((question) => question.id !== id);
}

function keepFollowed(question: Question): void {
  unconfirmed.delete(`question ${question.id}`);
  followed.value = withQuestion(followed.value, question);
}

function keepInvitation({ question, usual }: Invitation): void {
  unconfirmed.delete(`invitation ${question.id}`);
  const at = invitations.value.findIndex((known) => known.question.id === question.id);
  // New ones go last, so that nothing moves under a finger about to tap.
  const all = [...invitations.value];
  all[at < 0 ? all.length : at] = { question, usual };
  invitations.value = all;
}

function receive(message: Message): void {
  switch (message.type) {
    case "question":
      keepFollowed(message.question);
      break;
    case "invitation":
      keepInvitation(message);
      break;
    case "withdrawn":
      dropInvitation(message.id);
      break;
    case "removed":
      dropInvitation(message.id);
      dropFollowed(message.id);
      break;
    case "ready":
      followed.value = followed.value.filter(({ id }) => !unconfirmed.has(`question ${id}`));
      for (const { question } of invitations.value) {
        if (unconfirmed.has(`invitation ${question.id}`)) dropInvitation(question.id);
      }
      connection.value = "live";
  }
}

export const stream = new Stream({
  opened() {
    unconfirmed = new Set([
      ...followed.value.map(({ id }) => `question ${id}`),
      ...invitations.value.map(({ question }) => `invitation ${question.id}`),
    ]);
  },
  message: (message) => batch(() => receive(message)),
  lost() {
    connection.value = "lost";
  },
  anonymous() {
    // Someone erased from another browser must not go on sharing a position as someone new.
    forgetPerson();
    connection.value = "none";
  },
});

export function keepConnected(): Promise<void> {
  addEventListener("online", () => stream.restart());
  addEventListener("offline", () => {
    if (connection.value === "live") connection.value = "lost";
  });
  document.addEventListener("visibilitychange", () => document.hidden || stream.restart());
  return stream.ensure();
}

export async function ask(request: NewQuestion): Promise<Question> {
  const question = await api.ask(request);
  askedIds.value = remembered(askedIds.value, question.id);
  keepFollowed(question);
  await stream.ensure();
  return question;
}

export async function follow(id: string): Promise<void> {
  keepFollowed(await api.follow(id));
  await stream.ensure();
}

export async function dismiss(id: string): Promise<void> {
  await api.unfollow(id);
  dropFollowed(id);
}
