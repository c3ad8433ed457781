import { useState } from "preact/hooks";
import type { Place, Point } from "../api/types";
import { fieldsOf, formOf, type PlaceForm, positionText, readPosition } from "../logic/place-form";
import { count } from "../logic/words";
import { MapView } from "../map/MapView";
import { loadStatus, status } from "../state/status";
import { say } from "../state/toast";
import { Button } from "../ui/controls";
import { Confirm } from "../ui/Dialog";
import { submit, useAction } from "../ui/hooks";
import { Fault } from "../ui/notices";
import { PlaceFinder } from "../ui/places";
import { admin } from "./admin";

export function Places() {
  const [place, setPlace] = useState<Place>();
  const [form, setForm] = useState(formOf());
  const [shown, setShown] = useState<Point[]>([]);
  const [error, setError] = useState<unknown>();
  const [removing, setRemoving] = useState(false);
  const [edition, setEdition] = useState(0);
  const [run, busy] = useAction(setError);
  const point = readPosition(form.position);

  function open(next?: Place) {
    setPlace(next);
    setForm(formOf(next));
    setError(undefined);
    if (next) setShown([next]);
  }
  async function finish(message: string) {
    say(message);
    open();
    setEdition(edition + 1);
    await loadStatus();
  }
  async function save() {
    const saved = await (place ? admin.correctPlace(place.id, fieldsOf(form)) : admin.addPlace(fieldsOf(form)));
    setShown([saved]);
    await finish(`Saved ${saved.name}.`);
  }
  const field = (label: string, part: keyof PlaceForm, more = {}) => (
    <label class="labelled">
      <span>{label}</span>
      <input
        class="field"
        dir="auto"
        value={form[part]}
        onInput={(event) => setForm({ ...form, [part]: event.currentTarget.value })}
        {...more}
      />
    </label>
  );
  return (
    <>
      <div class="actions">
        <h1>Places</h1>
        <small>{count(status.value?.places ?? 0, "place")}</small>
      </div>
      <div class="two-columns">
        <div class="stack">
          <PlaceFinder label="Find a place to correct" onPick={open} />
          <form class="card stack" onSubmit={submit(() => run(save))}>
            <h2>{place ? "Correct this place" : "Add a place"}</h2>
            {field("Name", "name", { required: true })}
            {field("Position", "position", {
              placeholder: "Click the map, or latitude, longitude",
              onChange: () => point && setShown([point]),
            })}
            <div class="actions nowrap">
              {field("Category", "category", { placeholder: "Such as cafe" })}
              {field("Radius in metres", "extent", { type: "number", min: 1, placeholder: "By its category" })}
            </div>
            {field("Address", "address")}
            <div class="actions nowrap">
              {field("Building", "building")}
              {field("Floor", "floor")}
            </div>
            <Fault error={error} />
            <div class="actions end">
              {place && (
                <>
                  <Button look="danger" action={() => setRemoving(true)}>
                    Remove
                  </Button>
                  <span class="gap" />
                  <Button look="quiet" action={() => open()}>
                    Cancel
                  </Button>
                </>
              )}
              <Button type="submit" look="primary" aria-busy={busy}>
                Save
              </Button>
            </div>
          </form>
        </div>
        <div class="card where-card">
          <MapView
            label="Map of places"
            frame={shown}
            edition={edition}
            onPlace={open}
            pins={
              point
                ? [
                    {
                      ...point,
                      id: place?.id ?? "new",
                      label: form.name || "New place",
                      badge: place ? "•" : "+",
                      picked: true,
                    },
                  ]
                : []
            }
            onPoint={(at) => setForm({ ...form, position: positionText(at) })}
          />
        </div>
      </div>
      {removing && place && (
        <Confirm
          title={`Remove ${place.name}?`}
          verb="Remove"
          onClose={() => setRemoving(false)}
          action={() => admin.removePlace(place.id).then(() => finish(`Removed ${place.name}.`))}
        >
          It will no longer be found, and its posters will stop working.
        </Confirm>
      )}
    </>
  );
}
