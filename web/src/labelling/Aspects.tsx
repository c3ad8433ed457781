import type { Schemas } from "../api/types";
import { IconButton } from "../ui/controls";
import { LineForm } from "../ui/LineForm";
import { LONGEST_NEED } from "./moves";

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
  const texts = bars.map((bar) => bar.text);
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
      <LineForm
        label="Another aspect"
        placeholder="Another way to put it"
        maxLength={LONGEST_NEED}
        verb="Add"
        onSend={(text) => onChange([...texts, text])}
      />
    </section>
  );
}
