import { useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { Button, IconButton } from "../ui/controls";
import { submit, useAction } from "../ui/hooks";

type Bar = Schemas["AspectBar"];

const KINDS: Record<Bar["kind"], string> = {
  need: "The need",
  broader: "Broader",
  narrower: "Narrower",
  reworded: "Reworded",
  yours: "Yours",
};

interface AspectsProps {
  bars: Bar[];
  onPick(item: string): void;
  onChange(texts: string[]): Promise<void>;
}

export function Aspects({ bars, onPick, onChange }: AspectsProps) {
  const [text, setText] = useState("");
  const [run] = useAction();
  const texts = bars.map((bar) => bar.text);
  const add = () => run(() => onChange([...texts, text]).then(() => setText("")));
  return (
    <section class="card stack tight" aria-label="Aspects">
      <div>
        <h2>Aspects</h2>
        <small>Other ways to put the need. Their top results make the pool.</small>
      </div>
      <ul class="aspects">
        {bars.map(({ text, kind, found, unseen, next }) => (
          <li key={text}>
            <button type="button" class="aspect" disabled={!next} onClick={() => next && onPick(next)}>
              <span dir="auto">{text}</span>
              <meter value={unseen} max={found || 1} aria-hidden="true" />
              <small>
                {KINDS[kind]} · {unseen} of {found} unseen
              </small>
            </button>
            {bars.length > 1 && (
              <IconButton
                icon="close"
                label={`Drop ${text}`}
                action={() => onChange(texts.filter((one) => one !== text))}
              />
            )}
          </li>
        ))}
      </ul>
      <form class="actions nowrap" onSubmit={submit(add)}>
        <input
          class="field"
          aria-label="Another aspect"
          placeholder="Another way to put it"
          required
          maxLength={1000}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <Button type="submit">Add</Button>
      </form>
    </section>
  );
}
