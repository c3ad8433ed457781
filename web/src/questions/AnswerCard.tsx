import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { failedWith } from "../api/http";
import { api } from "../api/routes";
import type { NewAnswer, Question } from "../api/types";
import { timeLeft } from "../logic/words";
import { answer, pass, unsentIds } from "../state/answering";
import { BRIEF_STAY_MINUTES, checkIn, stay } from "../state/check-in";
import { now } from "../state/clock";
import { sayError } from "../state/toast";
import { Button } from "../ui/controls";
import { POLLING, submit, useAction, useLoad, useStrayFocus } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Fault, Note } from "../ui/notices";
import { Findings } from "./Findings";
import { Heading } from "./Heading";
import { ReportButton } from "./Reporting";

const LONGEST_ANSWER = 500;

interface Props {
  question: Question;
  /** The person is only usually there, so is first asked whether they are now. */
  usual?: boolean;
  children?: ComponentChildren;
}

/** A question to answer in one tap. It shows nobody else's answers, which would sway this one. */
export function AnswerCard({ question, usual, children }: Props) {
  const { id, place } = question;
  const notHere = (
    <Button look="quiet" action={() => pass(id, "not_here")}>
      Not here
    </Button>
  );
  return (
    <article class="card question" aria-label={question.text}>
      <div class="spread">
        <p class="stage invited">Someone is asking</p>
        <small>{timeLeft(question.expires_at, now())}</small>
      </div>
      {usual && place && stay()?.place.id !== place.id ? (
        <>
          <h2>
            Are you at <bdi>{place.name}</bdi> now?
          </h2>
          <Button look="choice" action={() => checkIn(place.id, BRIEF_STAY_MINUTES)}>
            Yes, I'm here
          </Button>
          <div class="actions foot">{notHere}</div>
        </>
      ) : (
        <>
          <Heading question={question} />
          <AnswerForm question={question} />
          <div class="actions foot">
            <Button look="quiet" action={() => pass(id, "cant_tell")}>
              Can't tell
            </Button>
            {notHere}
            <span class="gap" />
            {children}
            <ReportButton kind="question" id={id} text={question.text} />
          </div>
        </>
      )}
    </article>
  );
}

function AnswerForm({ question }: { question: Question }) {
  const [note, setNote] = useState("");
  const [error, setError] = useState<unknown>();
  // A question that has gone takes its card, and this form, with it.
  const [run, busy] = useAction((fault) => (failedWith(fault, 404, 409) ? sayError(fault) : setError(fault)));
  const written = question.choices.length === 0;
  const send = (given: NewAnswer) => run(() => answer(question, { ...given, text: note.trim() || undefined }));
  const label = written ? "Your answer" : "Add a note first, if you like";
  return (
    <form class="stack tight" aria-busy={busy} onSubmit={submit(() => written && note.trim() && send({}))}>
      {!written && (
        <div class="choices">
          {question.choices.map((name, choice) => (
            <Button key={name} look="choice" dir="auto" action={() => send({ choice })}>
              {name}
            </Button>
          ))}
        </div>
      )}
      <div class="actions nowrap">
        <input
          class="field"
          dir="auto"
          aria-label={label}
          placeholder={label}
          maxLength={LONGEST_ANSWER}
          required={written}
          value={note}
          onInput={(event) => {
            setNote(event.currentTarget.value);
            setError(undefined);
          }}
        />
        {written && (
          <Button type="submit" look="primary" icon="send">
            Send
          </Button>
        )}
      </div>
      <Fault error={error} />
    </form>
  );
}

/** Takes the place of an `AnswerCard` once it is answered, and shows what everyone has said. */
export function AnsweredCard({ question: known }: { question: Question }) {
  const unsent = unsentIds.value.includes(known.id);
  const { value: latest } = useLoad(() => api.question(known.id), [known.id], { ...POLLING, delayMs: POLLING.everyMs });
  const question = latest && latest.version > known.version ? latest : known;
  return (
    <article ref={useStrayFocus()} tabIndex={-1} class="card question" aria-label={question.text}>
      <p class={`stage ${unsent ? "waiting" : "thanked"}`} role="status">
        {!unsent && <Icon name="check" />}
        {unsent ? "Waiting for a signal" : "Thank you for answering"}
      </p>
      <Heading question={question} />
      {unsent ? (
        <Note icon="clock">Your answer is saved. It will be sent if the question still stands.</Note>
      ) : (
        <Findings question={question} />
      )}
    </article>
  );
}
