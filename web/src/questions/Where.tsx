import { useState } from "preact/hooks";
import type { Place } from "../api/types";
import type { Target } from "../logic/draft";
import { isWithin, worthFraming } from "../logic/geography";
import { MapView } from "../map/MapView";
import type { Pin } from "../map/pins";
import { position } from "../state/location";
import { PlaceFinder, PlaceList } from "../ui/places";
import { targetName } from "./Composer";

interface Props {
  /** The places that match a search. */
  matches: Place[];
  target: Target | null;
  onPick(target: Target): void;
}

const DROPPED = "dropped pin";

/** Choosing where to ask: from the matches, by name, or anywhere on the map. */
export function Where({ matches, target, onPick }: Props) {
  const [sought, setSought] = useState(
    target?.point ?? (matches.some(({ id }) => id === target?.place?.id) ? undefined : target?.place),
  );
  const picked = target?.place;
  const places = picked && !matches.some(({ id }) => id === picked.id) ? [...matches, picked] : matches;
  const pins: Pin[] = places.map(({ id, lat, lon, name }, index) => ({
    id,
    lat,
    lon,
    label: name,
    badge: matches.length ? String(index + 1) : "?",
    picked: id === picked?.id && !target?.point,
  }));
  if (target?.point) pins.push({ id: DROPPED, ...target.point, label: targetName(target), badge: "?", picked: true });

  // The view follows a choice made off the map, and holds still for one made on it.
  const frame = sought ? [sought] : worthFraming(matches);
  function pickAndShow(place: Place) {
    setSought(place);
    onPick({ place });
  }
  return (
    <section class="card where-card" aria-label="Where to ask">
      <MapView
        label="Map of places"
        pins={pins}
        frame={frame}
        me={position.value}
        onPin={(id) => places.filter((place) => place.id === id).map((place) => onPick({ place }))}
        onPlace={(place) => onPick({ place })}
        onPoint={(point) => onPick(picked && isWithin(point, picked) ? { place: picked, point } : { point })}
      />
      {matches.length > 0 && <PlaceList places={places} pickedId={picked?.id} numbered onPick={pickAndShow} />}
      <div class="stack tight inset">
        <PlaceFinder
          label={matches.length ? "Find another place" : "Find a place"}
          near={position.value}
          onPick={pickAndShow}
        />
        <small>Not listed? Drop a pin anywhere on the map.</small>
      </div>
    </section>
  );
}
