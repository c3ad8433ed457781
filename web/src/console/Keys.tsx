import type { Schemas } from "../api/types";
import { joined } from "../logic/words";
import { Caption } from "../ui/controls";
import { useLoad } from "../ui/hooks";
import { Fault } from "../ui/notices";
import { admin } from "./admin";
import { NewGrant, Revocable } from "./grants";

type Scope = Schemas["ServiceKey"]["scopes"][number];

const SCOPES: Record<Scope, string> = {
  users: "Ask, answer and erase for its own users",
  locations: "Report its users' positions",
  places: "Keep places of its own",
  answers: "Answer as a sensor or a venue",
  webhook: "Hear of its users' invitations and answers",
  metrics: "Read the server's metrics",
};

async function make(name: string, form: FormData): Promise<string> {
  const scopes = form.getAll("scope") as Scope[];
  if (!scopes.length) throw new Error("Tick at least one thing that the key may do.");
  return (await admin.addKey({ name, scopes })).key;
}

export function Keys() {
  const { value: keys = [], error, reload } = useLoad(admin.keys, []);
  return (
    <section class="stack" aria-label="Service keys">
      <h2>Service keys</h2>
      <p class="muted">They let another app act for its own users.</p>
      <Fault error={error} />
      {keys.length > 0 && (
        <ul class="card rows">
          {keys.map(({ name, scopes }) => (
            <Revocable
              key={name}
              name={name}
              hint={joined(...scopes)}
              revoke={() => admin.revokeKey(name).then(reload)}
            >
              It stops working within five seconds. A new key of the same name gets its users and places back.
            </Revocable>
          ))}
        </ul>
      )}
      <NewGrant what="Key" example="Such as Campus app" make={make} onMade={reload}>
        <fieldset>
          <legend>What it may do</legend>
          {Object.entries(SCOPES).map(([scope, allows]) => (
            <label key={scope} class="scope">
              <input type="checkbox" name="scope" value={scope} />
              <Caption title={scope} hint={allows} />
            </label>
          ))}
        </fieldset>
      </NewGrant>
    </section>
  );
}
