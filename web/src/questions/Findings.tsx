import { useState } from "preact/hooks";
import type { Question } from "../api/types";
import { confidencePercent, isStale, tallyRows } from "../logic/progress";
import { age, count, joined } from "../logic/words";
import { now } from "../state/clock";
import { status } from "../state/status";
import { Button } from "../ui/controls";

const FIRST_SHOWN = 3;

/** What people have said: the verdict, the tally and the latest answers. */
export function Findings({ question }: { question: Question }) {
  const { answers, choices, verdict } = question;
  const [all, setAll] = useState(false);
  if (!answers.length) return null;
  const stale = isStale(question, now());
  return (
    <div class={`findings ${stale ? "stale" : ""}`}>
      {verdict && (
        <p class="verdict">
          <strong dir="auto">{choices[verdict.choice]}</strong>{" "}
          <span>{joined(`${confidencePercent(verdict.confidence)}% sure`, age(verdict.as_of, now()))}</span>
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
      <ul class="answers" aria-label="Answers">
        {answers.slice(0, all ? undefined : FIRST_SHOWN).map(({ id, choice, text, created_at, on_site }) => (
          <li key={id} class={on_site ? "on-site" : ""}>
            <p dir="auto">
              {choice !== null && <b>{choices[choice]}</b>} {text}
            </p>
            <small>{joined(on_site ? "On site" : "Not on site", age(created_at, now()))}</small>
          </li>
        ))}
      </ul>

      {!all && answers.length > FIRST_SHOWN && (
        <Button class="text-button" action={() => setAll(true)}>
          Show {count(answers.length - FIRST_SHOWN, "more answer")}
        </Button>
      )}
      {status.value?.demo && <small>In this demo, simulated phones answer.</small>}
    </div>
  );
}
