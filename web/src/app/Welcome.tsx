import { useState } from "preact/hooks";
import { claim, ensureToken, storedToken } from "../api/identity";
import { Promises } from "../questions/Promises";
import { startSharing } from "../state/location";
import { isInstalled, isIphone } from "../state/platform";
import { stream } from "../state/questions";
import { say } from "../state/toast";
import { Button } from "../ui/controls";
import { submit, useAction, useLoad, useTitle } from "../ui/hooks";
import { MembersOnly, useOutside } from "../ui/members";
import { Brand } from "../ui/notices";
import { welcomed } from "./device";

/** The first screen. No permission is asked, and no identity made, until it has been read. */
export function Welcome() {
  useTitle("Welcome");
  const token = useLoad(storedToken, []);
  const outside = useOutside(token.value);
  async function begin(withLocation: boolean) {
    await ensureToken();
    if (withLocation) await startSharing();
    welcomed.value = true;
    await stream.ensure();
  }
  return (
    <main class="screen stack welcome">
      <Brand />
      <h1>
        Lend a few seconds <em>from where you are</em>
      </h1>
      <p class="muted">
        Someone wants to know if the queue is long. If you are there, one tap tells them. This is all that is shared:
      </p>
      <Promises />
      <div class="stack tight last">
        {outside ? (
          <MembersOnly />
        ) : (
          <>
            <Button look="primary" icon="locate" action={() => begin(true)}>
              Share my location
            </Button>
            <Button look="quiet" action={() => begin(false)}>
              Continue without it
            </Button>
          </>
        )}
        {isIphone && isInstalled && !token.loading && !token.value && <FromSafari onDone={token.reload} />}
      </div>
    </main>
  );
}

function FromSafari({ onDone }: { onDone(): void }) {
  const [code, setCode] = useState("");
  const [run, busy] = useAction(() => say("That code did not work. Copy a fresh one from the guide in Safari."));
  async function bringOver() {
    await claim(code.trim());
    say("Your questions and settings are here.");
    onDone();
  }
  return (
    <form class="actions nowrap" onSubmit={submit(() => run(bringOver))}>
      <input
        class="field"
        aria-label="Code from Safari"
        placeholder="Code from Safari"
        required
        autocapitalize="off"
        value={code}
        onInput={(event) => setCode(event.currentTarget.value)}
      />
      <Button type="submit" aria-busy={busy}>
        Use code
      </Button>
    </form>
  );
}
