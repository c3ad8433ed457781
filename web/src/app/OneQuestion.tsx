import { api } from "../api/routes";
import type { Question } from "../api/types";
import { isOpen } from "../logic/progress";
import { AnswerCard, AnsweredCard } from "../questions/AnswerCard";
import { QuestionCard } from "../questions/QuestionCard";
import { HiddenNote } from "../questions/Reporting";
import { answered, passedIds, unsentIds } from "../state/answering";
import { now } from "../state/clock";
import { hiddenIds } from "../state/community";
import { askedIds, connection, followedQuestion, invitationTo } from "../state/questions";
import { useLoad } from "../ui/hooks";
import { Fault, Loading, Note } from "../ui/notices";
import { Screen } from "./Screen";

/** The screen that a notification opens. */
export function OneQuestion({ id }: { id: string }) {
  const { value, error } = useLoad(() => api.question(id), []);
  const question = value ?? invitationTo(id)?.question;
  return (
    <Screen title="Question" back="/app">
      {question ? <RightCard question={question} /> : error ? <Fault error={error} /> : <Loading />}
    </Screen>
  );
}

/** Questions answered in earlier visits, or from a notification. */
export function useAnsweredBefore() {
  const live = connection.value === "live";
  return useLoad(async () => (live ? (await api.myQuestions()).answered : []), [live]);
}

/** The card that fits this person's part in the question. Only one who could still answer is kept from the answers. */
export function RightCard({ question }: { question: Question }) {
  const { id } = question;
  const { value: before = [] } = useAnsweredBefore();
  const mine = [...answered.value, ...before].find((other) => other.id === id);
  if (hiddenIds.value.includes(id)) return <HiddenNote />;
  if (mine || unsentIds.value.includes(id)) return <AnsweredCard question={mine ?? question} />;
  if (askedIds.value.includes(id) || !isOpen(question, now())) {
    return <QuestionCard question={followedQuestion(id) ?? question} />;
  }
  if (passedIds.value.includes(id)) return <Note icon="check">Thank you. Someone else will be asked.</Note>;
  return <AnswerCard question={question} usual={invitationTo(id)?.usual} />;
}
