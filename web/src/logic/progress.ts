/** What a question's card says about it. */
import type { Question } from "../api/types";

export type Stage = "asking" | "waiting" | "confirming" | "answered" | "closed" | "unanswered";

export const STAGE_NAMES: Record<Stage, string> = {
  asking: "Asking people there",
  waiting: "Nobody is near yet",
  confirming: "Answers coming in",
  answered: "Answered",
  closed: "Closed",
  unanswered: "Nobody answered",
};

/** By the clock too, as a page without a connection is never told of the closing. */
export const isOpen = (question: Question, now: number) =>
  question.state === "open" && Date.parse(question.expires_at) > now;

export function stageOf(question: Question, now: number): Stage {
  const answered = question.answers.length > 0;
  if (!isOpen(question, now)) return answered ? "closed" : "unanswered";
  if (!answered) return question.reach === "asking" ? "asking" : "waiting";
  return question.settled || question.reach !== "asking" ? "answered" : "confirming";
}

export const isStale = (question: Question, now: number) =>
  question.answers.length > 0 && !(question.fresh_until && Date.parse(question.fresh_until) > now);

export const newestFirst = <T extends { created_at: string }>(items: T[]) =>
  [...items].sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));

export function tallyRows({ choices, tally, verdict }: Question) {
  const total = tally.reduce((sum, votes) => sum + votes, 0);
  return choices.map((label, index) => {
    const votes = tally[index] ?? 0;
    return { label, votes, share: total ? votes / total : 0, leads: index === verdict?.choice };
  });
}

/** A verdict is never certain, so its confidence is never rounded up to that. */
export const confidencePercent = (confidence: number) => Math.min(99, Math.round(confidence * 100));

/** The list with this question in it. A reply and the stream can overtake each other, so the higher version wins. */
export function withQuestion(list: Question[], question: Question): Question[] {
  if (!list.some(({ id }) => id === question.id)) return [question, ...list];
  return list.map((known) => (known.id === question.id && known.version <= question.version ? question : known));
}
