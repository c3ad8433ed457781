import type { Question } from "../api/types";
import { questionPath } from "../logic/links";
import { isOpen, STAGE_NAMES, type Stage, stageOf } from "../logic/progress";
import { age, timeLeft } from "../logic/words";
import { now } from "../state/clock";
import { notifiedIds, setNotify } from "../state/push";
import { askedIds, connection, dismiss, followedQuestion } from "../state/questions";
import { publicUrl } from "../state/status";
import { Button, IconButton } from "../ui/controls";
import { share } from "../ui/giving";
import { useStrayFocus } from "../ui/hooks";
import { Findings } from "./Findings";
import { Heading } from "./Heading";
import { Reaction } from "./Reaction";
import { ReportButton } from "./Reporting";

const WHILE_UNANSWERED: Partial<Record<Stage, string>> = {
  asking: "Answers appear here as they come.",
  waiting: "Your question waits for whoever comes by, until its time runs out.",
  unanswered: "Its time ran out before anyone could say.",
};

/** A question as its asker sees it, live. */
export function QuestionCard({ question, justAsked = false }: { question: Question; justAsked?: boolean }) {
  const { id } = question;
  const open = isOpen(question, now());
  const stage = stageOf(question, now());
  const notifying = notifiedIds.value.includes(id);
  return (
    <article ref={useStrayFocus(justAsked)} tabIndex={-1} class="card question" aria-label={question.text}>
      <div class="spread">
        <p class={`stage ${stage}`} role="status">
          {STAGE_NAMES[stage]}
        </p>
        <small>{open ? timeLeft(question.expires_at, now()) : `Asked ${age(question.created_at, now())}`}</small>
      </div>
      <Heading question={question} />
      <div aria-live="polite">
        {WHILE_UNANSWERED[stage] && <p class={`pending ${stage}`}>{WHILE_UNANSWERED[stage]}</p>}
        <Findings question={question} />
      </div>
      <Reaction question={question} />
      {open && connection.value === "lost" && <p class="muted">Reconnecting. Nothing will be missed.</p>}
      <div class="actions foot">
        {open && (
          <Button
            look="quiet"
            icon={notifying ? "check" : "bell"}
            aria-pressed={notifying}
            action={() => setNotify(id, !notifying)}
          >
            Notify me
          </Button>
        )}
        <Button look="quiet" icon="share" action={() => share(question.text, publicUrl(questionPath(id)))}>
          Share
        </Button>
        <span class="gap" />
        {!askedIds.value.includes(id) && <ReportButton kind="question" id={id} text={question.text} />}
        {followedQuestion(id) && <IconButton icon="close" label="Dismiss" action={() => dismiss(id)} />}
      </div>
    </article>
  );
}
