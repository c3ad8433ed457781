import { useState } from "preact/hooks";
import type { Place } from "../../api/types";
import { daysName, toggled, without } from "../../logic/preferences";
import { WEEKDAYS } from "../../logic/words";
import { position } from "../../state/location";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { submit } from "../../ui/hooks";
import { PlaceFinder } from "../../ui/places";
import { changePreferences, preferences } from "../device";
import { Screen } from "../Screen";
import { Group, HoursFields, Removable } from "./parts";

export function UsualPlaces() {
  const [adding, setAdding] = useState<Place>();
  const places = preferences.value?.usual_places ?? [];
  return (
    <Screen title="Usual places" back="/app/settings">
      <p class="muted">
        Name where you often are, and when. If nobody else can answer there, you get “Are you at … now?” first. These
        are stored on the server.
      </p>
      {places.length > 0 && (
        <Group title="Your places">
          {places.map((place) => (
            <Removable
              key={JSON.stringify(place)}
              name={place.name}
              hint={`${daysName(place.days)}, ${place.start} to ${place.end}`}
              remove={() => changePreferences((old) => ({ usual_places: without(old.usual_places, place) }))}
            />
          ))}
        </Group>
      )}
      <PlaceFinder label="Add a place" near={position.value} onPick={setAdding} />
      {adding && <When place={adding} onClose={() => setAdding(undefined)} />}
    </Screen>
  );
}

function When({ place: { id, name }, onClose }: { place: Place; onClose(): void }) {
  const [days, setDays] = useState([0, 1, 2, 3, 4]);
  const [hours, setHours] = useState({ start: "09:00", end: "17:00" });
  function add() {
    changePreferences((old) => ({ usual_places: [...old.usual_places, { ...hours, id, days, name }] }));
    onClose();
  }
  return (
    <Dialog title={name} onClose={onClose}>
      <form class="stack" onSubmit={submit(add)}>
        <fieldset>
          <legend>When are you usually there?</legend>
          <div class="actions">
            {WEEKDAYS.map((label, day) => (
              <Button
                key={label}
                look="chip"
                aria-pressed={days.includes(day)}
                action={() => setDays(toggled(days, day))}
              >
                {label}
              </Button>
            ))}
          </div>
        </fieldset>
        <HoursFields hours={hours} onChange={(change) => setHours({ ...hours, ...change })} />
        <Button type="submit" look="primary" disabled={!days.length}>
          Add
        </Button>
      </form>
    </Dialog>
  );
}
