import { useEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../api/types";
import { corners } from "../logic/geography";
import { status } from "../state/status";
import { stored } from "../state/stored";
import { Button, IconButton } from "../ui/controls";
import { Fault } from "../ui/notices";
import type { Pin } from "./pins";
import type { Handlers, TownMap } from "./town-map";

/** Loading streets tells their server where a person is looking, so it waits for a click. */
const wantsStreets = stored("streets", false);

interface Props extends Handlers {
  label: string;
  pins: Pin[];
  /** What to bring into view, each time it changes. With nothing, the map starts on `me`, or on all the places. */
  frame?: Point[];
  me?: Point | null;
  /** Changed to have the backdrop loaded again, after places were edited. */
  edition?: number;
}

export function MapView(props: Props) {
  const { label, pins, frame = [], me, edition, onPoint } = props;
  const { tiles, bounds, attributions = [] } = status.value ?? {};
  const streets = tiles && (tiles.always || wantsStreets.value) ? tiles : null;
  const holder = useRef<HTMLDivElement>(null);
  const handlers = useRef<Handlers>(props);
  handlers.current = props;
  const [map, setMap] = useState<TownMap>();
  const [error, setError] = useState<string>();

  useEffect(() => {
    // Leaflet is larger than all the rest of the page, so it comes only when a map is shown.
    import("./town-map").then(
      ({ TownMap }) => holder.current && setMap(new TownMap(holder.current, () => handlers.current)),
      () => setError("The map could not be loaded. Reload the page to try again."),
    );
  }, []);
  useEffect(() => () => map?.remove(), [map]);
  useEffect(() => map?.frame(frame), [map, frame.map(({ lat, lon }) => [lat, lon]).join()]);
  useEffect(() => map?.startOn(me ? [me] : bounds ? corners(bounds) : []), [map, !me, bounds?.join()]);
  useEffect(() => map?.refresh(), [map, edition]);
  useEffect(() => map?.showPins(pins), [map, JSON.stringify(pins)]);
  useEffect(() => map?.showMe(me), [map, me]);
  useEffect(() => map?.showStreets(streets?.url), [map, streets?.url]);

  return (
    <div class={`map ${onPoint ? "pinning" : ""}`}>
      <div
        ref={holder}
        class="canvas"
        role="application"
        aria-label={onPoint ? `${label}. Enter drops a pin at its centre.` : label}
      />
      <Fault error={error} />
      <div class="map-zoom">
        <IconButton icon="plus" label="Zoom in" action={() => map?.zoomBy(1)} />
        <IconButton icon="minus" label="Zoom out" action={() => map?.zoomBy(-1)} />
        {me && <IconButton icon="locate" label="Show where I am" action={() => map?.frame([me])} />}
      </div>
      {tiles && !tiles.always && (
        <Button
          class="button map-streets"
          icon="map"
          title={`Streets are loaded from ${tiles.url.split("/")[2]}`}
          action={() => {
            wantsStreets.value = !streets;
          }}
        >
          {streets ? "Hide streets" : "Show streets"}
        </Button>
      )}
      <Credit texts={[...new Set([...(streets ? [streets.attribution] : []), ...attributions])]} />
    </div>
  );
}

/** Drawn here because Leaflet's own credit line takes HTML, and these are an operator's or a file's text. */
const Credit = ({ texts }: { texts: string[] }) => (
  <p class="map-credit">
    {texts.filter(Boolean).map((text) =>
      text.includes("OpenStreetMap") ? (
        <a key={text} href="https://www.openstreetmap.org/copyright" target="_blank" rel="noreferrer">
          {text}
        </a>
      ) : (
        <span key={text}>{text}</span>
      ),
    )}
  </p>
);
