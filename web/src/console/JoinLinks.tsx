import { api } from "../api/routes";
import { joinPath } from "../logic/links";
import { linkWords } from "../logic/moderation";
import { now } from "../state/clock";
import { publicUrl } from "../state/status";
import { useLoad } from "../ui/hooks";
import { Fault, Note } from "../ui/notices";
import { admin } from "./admin";
import { NewGrant, Revocable } from "./grants";

async function make(name: string, form: FormData): Promise<string> {
  const limit = (field: string) => Number(form.get(field)) || null;
  const { code } = await admin.addLink({ name, days: limit("days"), most_uses: limit("uses") });
  return publicUrl(joinPath(code));
}

const Limit = ({ label, name }: { label: string; name: string }) => (
  <label class="labelled">
    <span>{label}</span>
    <input class="field" type="number" name={name} min={1} placeholder="No limit" />
  </label>
);

export function JoinLinks() {
  const { value: links = [], error, reload } = useLoad(admin.links, []);
  const { value: closed } = useLoad(api.needsLink, []);
  return (
    <section class="stack" aria-label="Join links">
      <h2>Join links</h2>
      <p class="muted">They let people into an installation that is closed to everyone else.</p>
      {closed === false && (
        <Note>
          Anyone can join now, without a link. Set <code>CLOSEUP_JOINING=link</code> to close it.
        </Note>
      )}
      <Fault error={error} />
      {links.length > 0 && (
        <ul class="card rows">
          {links.map((link) => (
            <Revocable
              key={link.id}
              name={link.name}
              hint={linkWords(link, now())}
              revoke={() => admin.revokeLink(link.id).then(reload)}
            >
              Nobody else can join with it. Those who have joined stay.
            </Revocable>
          ))}
        </ul>
      )}
      <NewGrant what="Link" example="Such as Autumn intake" make={make} onMade={reload}>
        <div class="actions nowrap">
          <Limit label="Days it lasts" name="days" />
          <Limit label="Most uses" name="uses" />
        </div>
      </NewGrant>
    </section>
  );
}
