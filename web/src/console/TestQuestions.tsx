import { useState } from "preact/hooks";
import type { NewQuestion } from "../api/types";
import { BLANK, filled, type Target } from "../logic/draft";
import { Composer } from "../questions/Composer";
import { Where } from "../questions/Where";
import { say } from "../state/toast";
import { Button } from "../ui/controls";
import { admin } from "./admin";

export function TestQuestions() {
  const [draft, setDraft] = useState(BLANK);
  const [target, setTarget] = useState<Target | null>(null);
  // By its words, so that removing another choice cannot make a different one the right one.
  const [truth, setTruth] = useState("");
  const choices = filled(draft.choices);
  function plant(question: NewQuestion) {
    if (!choices.includes(truth)) throw new Error("Give the question choices, and pick the right one.");
    return admin.plant({ question: { ...question, choices }, truth: choices.indexOf(truth) });
  }
  function finish() {
    say("Asked. Its answers count towards people's records when it closes.");
    setDraft(BLANK);
    setTruth("");
  }
  return (
    <>
      <h1>Test questions</h1>
      <p class="muted">
        Ask something whose answer you know. It looks like any other question, and shows whose answers to trust.
      </p>
      <div class="two-columns even">
        <Where matches={[]} target={target} onPick={setTarget} />
        <Composer draft={draft} target={target} onChange={setDraft} put={plant} onAsked={finish}>
          {choices.length > 0 && (
            <fieldset>
              <legend>The right answer</legend>
              <div class="actions">
                {choices.map((choice, index) => (
                  <Button key={index} look="chip" aria-pressed={choice === truth} action={() => setTruth(choice)}>
                    {choice}
                  </Button>
                ))}
              </div>
            </fieldset>
          )}
        </Composer>
      </div>
    </>
  );
}
