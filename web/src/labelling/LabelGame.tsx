/** The console's label game: the list of needs, or the round of one. */
import "./labelling.css";
import { useState } from "preact/hooks";
import { count } from "../logic/words";
import { address, go } from "../state/router";
import { Button, Caption, IconButton, Link } from "../ui/controls";
import { Confirm } from "../ui/Dialog";
import { useLoad } from "../ui/hooks";
import { LineForm } from "../ui/LineForm";
import { Fault } from "../ui/notices";
import { LONGEST_NEED, moves, saveLabels } from "./moves";
import { Round } from "./Round";

const pathOf = (need: string) => `/console?${new URLSearchParams({ view: "labels", need })}`;

export function LabelGame() {
  const need = address.value.searchParams.get("need");
  return need ? <Round key={need} id={need} /> : <Needs />;
}

function Needs() {
  const { value: needs = [], error, reload } = useLoad(moves.needs, []);
  const [removing, setRemoving] = useState<(typeof needs)[number]>();
  const remove = (id: string) => moves.remove(id).then(reload);
  return (
    <>
      <h1>Label game</h1>
      <Fault error={error} />
      <div class="card stack tight">
        <Caption
          title="What do people look for?"
          hint="Judge twenty past questions for it. A few dozen needs teach the search what is related in your archive."
        />
        <LineForm
          label="A need"
          placeholder="cheap parking near the station"
          maxLength={LONGEST_NEED}
          verb="Play"
          look="primary"
          onSend={async (text) => go(pathOf((await moves.start(text)).id))}
        />
      </div>
      {needs.length > 0 && (
        <ul class="card rows needs" aria-label="Needs">
          {needs.map((need) => (
            <li key={need.id}>
              <Link class="row" to={pathOf(need.id)}>
                <Caption title={need.text} hint={`${count(need.labels, "label")}, ${need.relevant} relevant`} />
              </Link>
              <IconButton
                icon="trash"
                label={`Remove ${need.text}`}
                action={() => (need.labels ? setRemoving(need) : remove(need.id))}
              />
            </li>
          ))}
        </ul>
      )}
      {removing && (
        <Confirm
          title="Remove this need?"
          verb="Remove"
          action={() => remove(removing.id)}
          onClose={() => setRemoving(undefined)}
        >
          You will lose its {count(removing.labels, "label")}.
        </Confirm>
      )}
      {needs.some(({ labels }) => labels) && (
        <section class="card stack tight" aria-label="Use the labels">
          <h2>Use the labels</h2>
          <p class="muted">
            Run <code>closeup train related labels.jsonl --out FOLDER</code>, then start the server with{" "}
            <code>CLOSEUP_MODELS=FOLDER</code>.
          </p>
          <div class="actions">
            <Button icon="download" action={() => saveLabels("labels.jsonl")}>
              Training file
            </Button>
            <Button icon="download" action={() => saveLabels("labels.qrels")}>
              TREC qrels
            </Button>
          </div>
        </section>
      )}
    </>
  );
}
