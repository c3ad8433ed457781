import { useState } from "preact/hooks";
import type { Answer, Question } from "../api/types";
import { sourceWords, unfolded } from "../logic/trust";
import { age, count, joined } from "../logic/words";
import { now } from "../state/clock";
import { thank, thankedIds, unhidden } from "../state/community";
import { askedIds } from "../state/questions";
import { Button, IconButton } from "../ui/controls";
import { ReportButton } from "./Reporting";

/** The answers in the server's order, with the poor and the many folded away. */
export function Answers({ question }: { question: Question }) {
  const [all, setAll] = useState(false);
  const [first, rest] = unfolded(unhidden(question.answers));
  return (
    <>
      <ul class="answers" aria-label="Answers">
        {(all ? [...first, ...rest] : first).map((answer) => (
          <Said key={answer.id} question={question} answer={answer} />
        ))}
      </ul>
      {!all && rest.length > 0 && (
        <Button class="text-button" action={() => setAll(true)}>
          Show {count(rest.length, "more answer")}
        </Button>
      )}
    </>
  );
}

function Said({ question, answer }: { question: Question; answer: Answer }) {
  const { id, choice, text, thanks } = answer;
  const chosen = choice === null ? null : question.choices[choice];
  const thanked = thankedIds.value.includes(id);
  return (
    <li class={answer.by_venue ? "by-venue" : answer.on_site ? "on-site" : ""}>
      <div class="gap">
        <p dir="auto">
          {chosen && <b>{chosen}</b>} {text}
        </p>
        <small>{joined(sourceWords(answer), age(answer.created_at, now()), thanks > 0 && "Thanked")}</small>
      </div>
      {askedIds.value.includes(question.id) && !answer.by_venue && (
        <IconButton icon="heart" label="Say thanks" aria-pressed={thanked} action={() => thank(question.id, id)} />
      )}
      <ReportButton kind="answer" id={id} text={joined(chosen, text)} />
    </li>
  );
}
