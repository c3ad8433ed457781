import type { ComponentChildren } from "preact";
import { api } from "../api/routes";
import type { Question } from "../api/types";
import { isOpen } from "../logic/progress";
import { answered, passedIds, unsentIds } from "../state/answering";
import { now } from "../state/clock";
import { askedIds, type Invitation, invitations } from "../state/questions";
import { useLoad } from "../ui/hooks";
import { AnswerCard, AnsweredCard, POLLING } from "./AnswerCard";

/** Those that still need something from this person, each once. */
export function unanswered(candidates: Invitation[]): Invitation[] {
  const seen = new Set([
    ...answered.value.map(({ id }) => id),
    ...unsentIds.value,
    ...passedIds.value,
    ...askedIds.value,
  ]);
  return candidates.filter(
    ({ question }) => isOpen(question, now()) && !seen.has(question.id) && seen.add(question.id),
  );
}

export const uninvited = (question: Question): Invitation => ({ question, usual: false });

/** This person's invitations or, with none, one open question from where they stand, if that is known. */
export function useWaiting(located: unknown): Invitation[] {
  const { value: offer } = useLoad(() => (located ? api.offer() : null), [located], { everyMs: 3 * POLLING.everyMs });
  const invited = unanswered(invitations.value);
  return invited.length || !offer || answered.value.length ? invited : unanswered([uninvited(offer)]);
}

export const Invitations = ({
  waiting,
  more,
}: {
  waiting: Invitation[];
  more?(question: Question): ComponentChildren;
}) => (
  <>
    {waiting.map(({ question, usual }) => (
      <AnswerCard key={question.id} question={question} usual={usual}>
        {more?.(question)}
      </AnswerCard>
    ))}
    {answered.value.map((question) => (
      <AnsweredCard key={`answered ${question.id}`} question={question} />
    ))}
  </>
);
