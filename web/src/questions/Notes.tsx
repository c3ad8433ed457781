/** What people on site have said unasked, such as "lift B is out". */
import { api } from "../api/routes";
import type { PlaceNote } from "../api/types";
import { age, joined } from "../logic/words";
import { now } from "../state/clock";
import { ownNoteIds, postNote, unhidden, withdrawNote } from "../state/community";
import { say } from "../state/toast";
import { Caption, IconButton } from "../ui/controls";
import { POLLING, useLoad } from "../ui/hooks";
import { LineForm } from "../ui/LineForm";
import { ReportButton } from "./Reporting";

const LONGEST_NOTE = 200;

export function NoteList({ notes }: { notes: PlaceNote[] }) {
  const current = unhidden(notes).filter(({ expires_at }) => Date.parse(expires_at) > now());
  if (!current.length) return null;
  return (
    <section class="stack tight" aria-label="Notes from people there">
      <h2 class="eyebrow">Notes from people there</h2>
      <ul class="card rows notes">
        {current.map(({ id, text, place, created_at }) => (
          <li key={id} class="row">
            <Caption title={text} hint={joined(place.name, age(created_at, now()))} />
            {ownNoteIds.value.includes(id) ? (
              <IconButton icon="trash" label="Take this note back" action={() => withdrawNote(id)} />
            ) : (
              <ReportButton kind="note" id={id} text={text} />
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** A place's notes and, for someone who is there, the field for one more. */
export function PlaceNotes({ placeId, posting }: { placeId: string; posting: boolean }) {
  const { value: notes = [], reload } = useLoad(() => api.notes(placeId), [placeId], POLLING);
  async function post(text: string) {
    await postNote(placeId, text);
    say("Posted. People who search for this place will see it.");
    reload();
  }
  return (
    <>
      {posting && (
        <LineForm
          label="Your note about this place"
          placeholder="A note, such as “Lift B is out”"
          maxLength={LONGEST_NOTE}
          verb="Post"
          onSend={post}
        />
      )}
      <NoteList notes={notes} />
    </>
  );
}
