import { isPassing } from "../api/http";
import { claim, ensureToken, storedToken } from "../api/identity";
import { Promises } from "../questions/Promises";
import { startSharing } from "../state/location";
import { isInstalled, isIphone } from "../state/platform";
import { stream } from "../state/questions";
import { say } from "../state/toast";
import { Button } from "../ui/controls";
import { useLoad, useTitle } from "../ui/hooks";
import { LineForm } from "../ui/LineForm";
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
  async function bringOver(code: string) {
    await claim(code).catch((error) => {
      throw isPassing(error) ? error : new Error("That code did not work. Copy a fresh one from the guide in Safari.");
    });
    say("Your questions and settings are here.");
    token.reload();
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
        {isIphone && isInstalled && !token.loading && !token.value && (
          <LineForm label="Code from Safari" verb="Use code" onSend={bringOver} />
        )}
      </div>
    </main>
  );
}
