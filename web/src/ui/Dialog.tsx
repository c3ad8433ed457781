import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, IconButton } from "./controls";
import { useAction } from "./hooks";
import { Fault, Toast } from "./notices";

interface Props {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps the focus and closes it on Escape. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <div class="spread">
        <h2 id={id} dir="auto">
          {title}
        </h2>
        <IconButton icon="close" label="Close" action={onClose} />
      </div>
      {children}
      {/* The page's own is out of reach behind a dialog. */}
      <Toast />
    </dialog>
  );
}

/** Asks before something that cannot be undone. */
export function Confirm({ verb, action, children, ...dialog }: Props & { verb: string; action(): Promise<unknown> }) {
  const [error, setError] = useState<unknown>();
  const [run, busy] = useAction(setError);
  return (
    <Dialog {...dialog}>
      <p>{children}</p>
      <Fault error={error} />
      <div class="actions end">
        <Button action={dialog.onClose}>Cancel</Button>
        <Button look="danger" aria-busy={busy} action={() => run(() => action().then(dialog.onClose))}>
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}
