import type { Question } from "../api/types";
import { confidencePercent, isStale, stageOf, tallyRows } from "../logic/progress";
import { supportWords } from "../logic/trust";
import { age, joined } from "../logic/words";
import { now } from "../state/clock";
import { status } from "../state/status";
import { Answers } from "./Answers";

/** What people have said: the verdict, the tally and the latest answers. */
export function Findings({ question }: { question: Question }) {
  const { answers, choices, verdict } = question;
  if (!answers.length) return null;
  const stale = isStale(question, now());
  return (
    <div class={`findings ${stale ? "stale" : ""}`}>
      {verdict && (
        <p class="verdict">
          <strong dir="auto">{choices[verdict.choice]}</strong>{" "}
          <span>{joined(`${confidencePercent(verdict.confidence)}% sure`, age(verdict.as_of, now()))}</span>{" "}
          <span class={`support ${verdict.support}`}>{supportWords(verdict.support, stageOf(question, now()))}</span>
        </p>
      )}
      {stale && <p class="muted">These answers are old, and things may have changed.</p>}
      {choices.length > 0 && (
        <ul class="tally" aria-label="Tally">
          {tallyRows(question).map(({ label, votes, share, leads }) => (
            <li key={label} class={leads ? "leads" : ""} style={{ "--share": share }}>
              <span dir="auto">{label}</span> <span>{votes}</span>
            </li>
          ))}
        </ul>
      )}
      <Answers question={question} />
      {status.value?.demo && <small>In this demo, simulated phones answer.</small>}
    </div>
  );
}
