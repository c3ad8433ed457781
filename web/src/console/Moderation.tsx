import { useState } from "preact/hooks";
import { linkedQuestion } from "../logic/links";
import { Button } from "../ui/controls";
import { useLoad } from "../ui/hooks";
import { LineForm } from "../ui/LineForm";
import { Empty, Fault, Loading } from "../ui/notices";
import { admin, type CaseState } from "./admin";
import { Case } from "./Case";
import { Bans, Log } from "./records";

const STATES: [CaseState, string][] = [
  ["open", "Waiting"],
  ["hidden", "Hidden"],
  ["all", "All"],
];

export function Moderation() {
  const [state, setState] = useState<CaseState>("open");
  // Never by a timer: a case that moved under the pointer could get another's ban.
  const { value, error, reload } = useLoad(() => Promise.all([admin.cases(state), admin.bans(), admin.log()]), [state]);
  const [cases, bans = [], entries = []] = value ?? [];
  function show(next: CaseState) {
    setState(next);
    reload();
  }
  async function openCase(link: string) {
    const id = linkedQuestion(link);
    if (!id) throw new Error("That is not a question's link. Use Share on the question to copy it.");
    show((await admin.openCase({ kind: "question", id })).reviewed ? "all" : "open");
  }
  return (
    <>
      <div class="spread wrap">
        <h1>Moderation</h1>
        <div class="actions">
          {STATES.map(([id, name]) => (
            <Button key={id} look="chip" aria-pressed={id === state} action={() => show(id)}>
              {name}
            </Button>
          ))}
        </div>
      </div>
      <Fault error={error} />
      <div class="two-columns wide-first">
        <section class="stack" aria-label="Queue">
          <h2 class="eyebrow">Queue</h2>
          {!cases && !error && <Loading />}
          {cases?.map((post) => (
            <Case key={post.id} post={post} onDecided={reload} />
          ))}
          {cases?.length === 0 && (
            <Empty icon="shield" title="Nothing here">
              <p>Reported questions, answers and notes wait here for your decision.</p>
            </Empty>
          )}
          <LineForm label="Link to a question that nobody reported" verb="Add" onSend={openCase} />
        </section>
        <div class="stack">
          <Bans bans={bans} onLifted={reload} />
          <Log entries={entries} />
        </div>
      </div>
    </>
  );
}
