import { useState } from "preact/hooks";
import { Button } from "./controls";
import { submit, useAction } from "./hooks";
import { Fault } from "./notices";

interface Props {
  label: string;
  placeholder?: string;
  maxLength?: number;
  /** What the button says. */
  verb: string;
  look?: "primary";
  onSend(text: string): Promise<unknown>;
}

/** One field and its button. A text that is refused stays there to be changed, with the reason beneath it. */
export function LineForm({ label, placeholder = label, maxLength, verb, look, onSend }: Props) {
  const [text, setText] = useState("");
  const [error, setError] = useState<unknown>();
  const [run, busy] = useAction(setError);
  function write(next: string) {
    setText(next);
    setError(undefined);
  }
  return (
    <form class="stack tight" onSubmit={submit(() => run(() => onSend(text.trim()).then(() => write(""))))}>
      <div class="actions nowrap">
        <input
          class="field"
          dir="auto"
          aria-label={label}
          placeholder={placeholder}
          required
          maxLength={maxLength}
          value={text}
          onInput={(event) => write(event.currentTarget.value)}
        />
        <Button type="submit" look={look} aria-busy={busy}>
          {verb}
        </Button>
      </div>
      <Fault error={error} />
    </form>
  );
}
