/** What stays with a person from one search to the next. */
import { newestFirst } from "../logic/progress";
import { Invitations, useWaiting } from "../questions/Invitations";
import { QuestionCard } from "../questions/QuestionCard";
import { reported } from "../state/location";
import { followed } from "../state/questions";

export function YourQuestions({ except = [] }: { except?: string[] }) {
  const questions = newestFirst(followed.value.filter(({ id }) => !except.includes(id)));
  if (!questions.length) return null;
  return (
    <section class="stack" aria-label="Your questions">
      <h2 class="eyebrow">Your questions</h2>
      {questions.map((question) => (
        <QuestionCard key={question.id} question={question} />
      ))}
    </section>
  );
}

/** Someone who came to ask is offered one question to answer, never a list. */
export function Offer() {
  return <Invitations waiting={useWaiting(reported.value).slice(0, 1)} />;
}
