/** What moderation has done so far. */
import type { Schemas } from "../api/types";
import { dateName, logWords } from "../logic/moderation";
import { age, joined } from "../logic/words";
import { now } from "../state/clock";
import { Button, Caption } from "../ui/controls";
import { admin } from "./admin";

export const Bans = ({ bans, onLifted }: { bans: Schemas["Ban"][]; onLifted(): void }) => (
  <section class="stack" aria-label="Bans">
    <h2 class="eyebrow">Bans</h2>
    <ul class="card rows">
      {bans.map(({ id, since, reason }) => (
        <li key={id} class="row">
          <Caption title={reason || "No reason given"} hint={`Since ${dateName(since)}`} />
          <Button action={() => admin.liftBan(id).then(onLifted)}>Lift</Button>
        </li>
      ))}
      {!bans.length && <li class="inset muted">Nobody is banned.</li>}
    </ul>
  </section>
);

export const Log = ({ entries }: { entries: Schemas["LogEntry"][] }) => (
  <section class="stack" aria-label="Log">
    <h2 class="eyebrow">Log</h2>
    <ol class="card rows log">
      {entries.map((entry, index) => (
        <li key={index} class="inset">
          <b>{logWords(entry)}</b>
          <span dir="auto">{entry.text}</span>
          <small>{joined(age(entry.at, now()), entry.reason)}</small>
        </li>
      ))}
      {!entries.length && <li class="inset muted">Nothing has been done yet.</li>}
    </ol>
  </section>
);
