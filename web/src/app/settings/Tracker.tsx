import { useState } from "preact/hooks";
import { api } from "../../api/routes";
import type { Schemas } from "../../api/types";
import { isLoopback } from "../../logic/links";
import { publicUrl } from "../../state/status";
import { say } from "../../state/toast";
import { Button, Caption, IconButton } from "../../ui/controls";
import { copy } from "../../ui/giving";
import { Note } from "../../ui/notices";
import { QrCode } from "../../ui/QrCode";
import { hasTracker } from "../device";
import { Screen } from "../Screen";

type TrackerApp = Schemas["TrackerApp"];

export function Tracker() {
  // The links hold the token, so they live only as long as this screen.
  const [apps, setApps] = useState<TrackerApp[]>([]);
  const [shown, setShown] = useState(0);
  async function create() {
    setApps((await api.newTracker()).apps);
    hasTracker.value = true;
  }
  async function revoke() {
    await api.revokeTracker();
    await api.forgetPosition();
    setApps([]);
    hasTracker.value = false;
    say("The tracker app can no longer report.");
  }
  const app = apps[shown];
  return (
    <Screen title="Tracker app" back="/app/settings">
      <p class="muted">
        A browser reports nothing in the background. A tracker app can, with a key that only reports your position and
        can read nothing.
      </p>
      {app ? (
        <>
          <div class="actions">
            {apps.map(({ name }, index) => (
              <Button key={name} look="chip" aria-pressed={index === shown} action={() => setShown(index)}>
                {name}
              </Button>
            ))}
          </div>
          <Setup app={app} />
        </>
      ) : (
        <>
          {hasTracker.value && <Note icon="check">A tracker app has a key. Making a new one stops it.</Note>}
          <Button look="primary" action={create}>
            {hasTracker.value ? "Make a new key" : "Set up a tracker app"}
          </Button>
        </>
      )}
      <Button look={hasTracker.value ? "danger" : "quiet"} action={revoke}>
        Stop any tracker app
      </Button>
    </Screen>
  );
}

const Setup = ({ app }: { app: TrackerApp }) => (
  <section class="card stack setup" aria-label={app.name}>
    <Caption title={`${app.name} for ${app.platforms.join(" and ")}`} hint={app.instructions} />
    {isLoopback(publicUrl("/")) && (
      <Note>
        A phone cannot reach this server's address. Start it with <code>--phone</code>, or set its public address.
      </Note>
    )}
    <a class="button primary" href={app.link}>
      Open in {app.name}
    </a>
    <QrCode text={app.qr} label={`Set-up code for ${app.name}`} />
    <h2 class="eyebrow">Or type these in</h2>
    {Object.entries(app.settings).map(([name, value]) => (
      <div key={name} class="row">
        <Caption title={name} hint={value} />
        <IconButton icon="copy" label={`Copy ${name}`} action={() => copy(value, name)} />
      </div>
    ))}
  </section>
);
