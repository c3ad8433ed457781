import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { api } from "../api/routes";
import type { Question } from "../api/types";
import { isOpen } from "../logic/progress";
import { answered, justAnswered, passedIds, unsentIds } from "../state/answering";
import { now } from "../state/clock";
import { hiddenIds } from "../state/community";
import { askedIds, endings, type Invitation, invitations } from "../state/questions";
import { useLoad } from "../ui/hooks";
import { AnswerCard, AnsweredCard } from "./AnswerCard";

// Invitations come on the stream, so an offer can wait about as long as it takes to walk somewhere else.
const OFFER_EVERY_MS = 30_000;

/** Those that still need something from this person, each once. */
export function unanswered(candidates: Invitation[]): Invitation[] {
  const seen = new Set([
    ...answered.value.map(({ id }) => id),
    ...unsentIds.value,
    ...passedIds.value,
    ...askedIds.value,
    ...hiddenIds.value,
  ]);
  return candidates.filter(
    ({ question }) => isOpen(question, now()) && !seen.has(question.id) && seen.add(question.id),
  );
}

export const uninvited = (question: Question): Invitation => ({ question, usual: false });

const loadOffer = async () => ({ asOf: endings.value, question: await api.offer() });

/** This person's invitations or, with none, one open question from where they stand, if that is known. */
export function useWaiting(located: unknown): Invitation[] {
  const { value: offer } = useLoad(() => (located ? loadOffer() : null), [located], { everyMs: OFFER_EVERY_MS });
  const invited = unanswered(invitations.value);
  if (invited.length || answered.value.some((question) => isOpen(question, now()))) return invited;
  // An offer from before a withdrawal, a pass or a mute could bring back what has just gone.
  return offer?.question && offer.asOf === endings.value ? unanswered([uninvited(offer.question)]) : [];
}

interface Props {
  waiting: Invitation[];
  /** More that can be done with a question. */
  more?(question: Question): ComponentChildren;
  /** Shown when there is nothing. */
  children?: ComponentChildren;
}

export function Invitations({ waiting, more, children }: Props) {
  const cards = new Map<string, ComponentChildren>();
  for (const { question, usual } of waiting) {
    cards.set(
      question.id,
      <AnswerCard key={question.id} question={question} usual={usual}>
        {more?.(question)}
      </AnswerCard>,
    );
  }
  for (const question of justAnswered()) cards.set(question.id, <AnsweredCard key={question.id} question={question} />);
  // Each keeps its place once shown, so that a double tap cannot answer the next one too.
  const order = useRef(new Set<string>()).current;
  for (const id of cards.keys()) order.add(id);
  return <>{cards.size ? [...order].map((id) => cards.get(id)) : children}</>;
}
