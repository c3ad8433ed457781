/** Listing places, and finding one by its name. */
import { useState } from "preact/hooks";
import { api, LONGEST_QUERY } from "../api/routes";
import type { Place, Point } from "../api/types";
import { categoryName, distance, joined } from "../logic/words";
import { Caption } from "./controls";
import { TYPING, useLoad } from "./hooks";
import { Icon } from "./Icon";
import { Fault } from "./notices";

// What fits on a phone above its keyboard, with a little scrolling.
const LISTED = 6;

const describe = (place: Place) =>
  joined(categoryName(place.category), place.building, place.floor && `Floor ${place.floor}`, place.address);

interface ListProps {
  places: Place[];
  pickedId?: string;
  /** Numbers the places as the map beside the list does. */
  numbered?: boolean;
  onPick(place: Place): void;
}

export const PlaceList = ({ places, pickedId, numbered, onPick }: ListProps) => (
  <ul class="rows places">
    {places.map((place, index) => (
      <li key={place.id}>
        <button
          type="button"
          class="row"
          aria-pressed={numbered && place.id === pickedId}
          onClick={() => onPick(place)}
        >
          <span class="number" aria-hidden="true">
            {numbered ? index + 1 : <Icon name="pin" />}
          </span>
          <Caption title={place.name} hint={describe(place)} />
          {place.distance != null && <small>{distance(place.distance)}</small>}
        </button>
      </li>
    ))}
  </ul>
);

interface FinderProps {
  label?: string;
  near?: Point | null;
  /** Lists the nearest places until something is typed. */
  suggest?: boolean;
  onPick(place: Place): void;
}

export function PlaceFinder({ label = "Find a place", near = null, suggest, onPick }: FinderProps) {
  const [text, setText] = useState("");
  const name = text.trim();
  const found = useLoad(
    () => (name ? api.places(name, near, LISTED) : suggest && near ? api.placesNearby(near, LISTED) : []),
    [name, near !== null],
    TYPING,
  );
  function pick(place: Place) {
    setText("");
    onPick(place);
  }
  return (
    <div class="finder">
      <label class="field with-icon">
        <Icon name="search" />
        <input
          type="search"
          aria-label={label}
          placeholder={label}
          maxLength={LONGEST_QUERY}
          autocomplete="off"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <Fault error={found.error} />
      {(name || suggest) && !!found.value?.length && <PlaceList places={found.value} onPick={pick} />}
      {name && !found.loading && found.value?.length === 0 && (
        <p class="muted" role="status">
          No place of that name is listed.
        </p>
      )}
    </div>
  );
}
