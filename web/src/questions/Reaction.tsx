import type { Question } from "../api/types";
import { helpedIds, judge, rightIds, sayItHelped, wrongIds } from "../state/community";
import { askedIds } from "../state/questions";
import { Button } from "../ui/controls";

/** What a reader gives back: an asker says whether it was right, and anyone else that it helped. */
export function Reaction({ question: { id, answers, verdict } }: { question: Question }) {
  if (!answers.length) return null;
  if (!askedIds.value.includes(id)) {
    return (
      <div class="actions">
        <Button look="chip" icon="heart" aria-pressed={helpedIds.value.includes(id)} action={() => sayItHelped(id)}>
          This helped
        </Button>
      </div>
    );
  }
  const asking = verdict || answers.length === 1 ? "Was it right?" : "Was the top answer right?";
  return (
    <fieldset class="actions" aria-label={asking}>
      <span class="muted gap">{asking}</span>
      <Button look="chip" aria-pressed={rightIds.value.includes(id)} action={() => judge(id, true)}>
        Right
      </Button>
      <Button look="chip" aria-pressed={wrongIds.value.includes(id)} action={() => judge(id, false)}>
        Wrong
      </Button>
    </fieldset>
  );
}
