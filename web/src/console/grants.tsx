/** What join links and service keys have in common: made with a name, shown once, and revoked. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button, Caption, IconButton } from "../ui/controls";
import { Confirm, Dialog } from "../ui/Dialog";
import { copy } from "../ui/giving";
import { useAction } from "../ui/hooks";
import { Fault } from "../ui/notices";
import { QrCode } from "../ui/QrCode";

const LONGEST_NAME = 100;

interface GrantProps {
  what: "Link" | "Key";
  example: string;
  /** Resolves to the secret. */
  make(name: string, form: FormData): Promise<string>;
  onMade(): void;
  children: ComponentChildren;
}

export function NewGrant({ what, example, make, onMade, children }: GrantProps) {
  const [secret, setSecret] = useState("");
  const [error, setError] = useState<unknown>();
  const [run, busy] = useAction(setError);
  async function send(form: HTMLFormElement) {
    setError(undefined);
    const fields = new FormData(form);
    setSecret(await make(String(fields.get("name")), fields));
    form.reset();
    onMade();
  }
  return (
    <form
      class="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        run(() => send(event.currentTarget));
      }}
    >
      <label class="labelled">
        <span>Name</span>
        <input class="field" name="name" dir="auto" required maxLength={LONGEST_NAME} placeholder={example} />
      </label>
      {children}
      <Fault error={error} />
      <div class="actions end">
        <Button type="submit" look="primary" aria-busy={busy}>
          Make a {what.toLowerCase()}
        </Button>
      </div>
      {secret && (
        <Dialog title={`Your new ${what.toLowerCase()}`} onClose={() => setSecret("")}>
          <p>Copy it now. It cannot be shown again.</p>
          <code class="secret">{secret}</code>
          {what === "Link" && <QrCode text={secret} label="QR code of the link" />}
          <Button look="primary" icon="copy" action={() => copy(secret, what)}>
            Copy
          </Button>
        </Dialog>
      )}
    </form>
  );
}

interface RevocableProps {
  name: string;
  hint: string;
  revoke(): Promise<unknown>;
  /** What revoking it does. */
  children: ComponentChildren;
}

export function Revocable({ name, hint, revoke, children }: RevocableProps) {
  const [asking, setAsking] = useState(false);
  return (
    <li class="row">
      <Caption title={name} hint={hint} />
      <IconButton icon="trash" label={`Revoke ${name}`} action={() => setAsking(true)} />
      {asking && (
        <Confirm title={`Revoke ${name}?`} verb="Revoke" action={revoke} onClose={() => setAsking(false)}>
          {children}
        </Confirm>
      )}
    </li>
  );
}
