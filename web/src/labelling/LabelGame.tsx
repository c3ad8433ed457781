/** The console's label game: the list of needs, or the round of one. */
import "./labelling.css";
import { useState } from "preact/hooks";
import { count } from "../logic/words";
import { address, go } from "../state/router";
import { Button, Caption, IconButton, Link } from "../ui/controls";
import { submit, useAction, useLoad } from "../ui/hooks";
import { Fault } from "../ui/notices";
import { moves, saveLabels } from "./moves";
import { Round } from "./Round";

const pathOf = (need: string) => `/console?${new URLSearchParams({ view: "labels", need })}`;

export function LabelGame() {
  const need = address.value.searchParams.get("need");
  return need ? <Round key={need} id={need} /> : <Needs />;
}

function Needs() {
  const { value: needs = [], error, reload } = useLoad(moves.needs, []);
  const [text, setText] = useState("");
  const [refusal, setRefusal] = useState<unknown>();
  const [run, busy] = useAction(setRefusal);
  const start = () => run(async () => go(pathOf((await moves.start(text)).id)));
  async function remove({ id, labels }: (typeof needs)[number]) {
    if (labels && !confirm(`Remove this need and its ${count(labels, "label")}?`)) return;
    await moves.remove(id);
    reload();
  }
  return (
    <>
      <h1>Label game</h1>
      <Fault error={error} />
      <form class="card stack tight" onSubmit={submit(start)}>
        <Caption
          title="What do people look for?"
          hint="Judge twenty past questions for it. A few dozen needs teach the search what is related in your archive."
        />
        <div class="actions nowrap">
          <input
            class="field"
            aria-label="A need"
            placeholder="cheap parking near the station"
            required
            maxLength={1000}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <Button type="submit" look="primary" aria-busy={busy}>
            Play
          </Button>
        </div>
        <Fault error={refusal} />
      </form>
      {needs.length > 0 && (
        <ul class="card rows needs" aria-label="Needs">
          {needs.map((need) => (
            <li key={need.id}>
              <Link class="row" to={pathOf(need.id)}>
                <Caption title={need.text} hint={`${count(need.labels, "label")}, ${need.relevant} relevant`} />
              </Link>
              <IconButton icon="trash" label={`Remove ${need.text}`} action={() => remove(need)} />
            </li>
          ))}
        </ul>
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
