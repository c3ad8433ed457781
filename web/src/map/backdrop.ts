/** A map with no tiles: the index's own places, as built-up land with names on it. */
import L from "leaflet";
import { api } from "../api/routes";
import type { Box, Place } from "../api/types";
import { familyOf, uncluttered } from "../logic/geography";
import { labelBox, latLng, marker, outOfSight, SIDES, span } from "./markers";
import type { Pins } from "./pins";

// Enough to give a town its shape; only some of them find room for a name.
const PLACES_DRAWN = 200;
// Land is drawn this far around each place, so that neighbours run together into districts. The styles add a margin
// in pixels, without which it would vanish when zoomed out.
const SURROUNDINGS_M = 130;
// A zoom or a drag is often several moves in a row.
const SETTLE_MS = 120;
const DOT_PX = 8;

/** Layers that stay on the map for as long as they are wanted: making hundreds anew is most of what a move costs. */
class Kept {
  private layers = new Map<string, L.Layer>();

  constructor(private readonly map: L.Map) {}

  show<T>(items: T[], draw: (item: T) => L.Layer): void {
    const wanted = new Map<string, L.Layer>();
    for (const item of items) {
      const key = JSON.stringify(item);
      wanted.set(key, this.layers.get(key) ?? draw(item).addTo(this.map));
    }
    for (const [key, layer] of this.layers) if (!wanted.has(key)) layer.remove();
    this.layers = wanted;
  }
}

export class Backdrop {
  private readonly patches: Kept;
  private readonly dots: Kept;
  // Two drawings, as the styles blur the first.
  private readonly land = L.svg({ pane: "land", padding: 0.5 });
  private readonly grounds = L.svg({ pane: "land", padding: 0.5 });
  private places: Place[] = [];
  private timer?: number;

  constructor(
    private readonly map: L.Map,
    private readonly pins: Pins,
    private readonly onPick: (place: Place) => void,
  ) {
    // The land lies under the tiles, so it shows wherever streets are off or have not come.
    for (const pane of ["land", "places"]) map.createPane(pane).setAttribute("aria-hidden", "true");
    new L.GridLayer({ pane: "land", className: "graticule" }).addTo(map);
    for (const drawing of [this.land, this.grounds]) drawing.addTo(map);
    this.patches = new Kept(map);
    this.dots = new Kept(map);
  }

  load(box: Box): void {
    this.stop();
    const timer = setTimeout(async () => {
      const places = await api.placesWithin(box, PLACES_DRAWN).catch(() => this.places);
      if (timer !== this.timer) return;
      this.places = places;
      this.label();
      this.patches.show(places, (place) => this.patch(place));
    }, SETTLE_MS);
    this.timer = timer;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** Gives a name, or else a dot, to each place that finds room for one beside the pins. */
  label(): void {
    const { map, pins } = this;
    const unpinned = this.places.filter(({ id }) => !pins.has(id));
    const labels = unpinned.map((place) =>
      SIDES.map((side) => ({ place, side, ...labelBox(map, place, place.name, side) })),
    );
    const named = uncluttered(labels, [...pins.covered, ...outOfSight(map)]);
    const dots = unpinned.map((place) => {
      const { x, y } = map.latLngToContainerPoint(latLng(place));
      return [{ place, side: undefined, x: x - DOT_PX / 2, y: y - DOT_PX / 2, width: DOT_PX, height: DOT_PX }];
    });
    const shown = [...named, ...uncluttered(dots, [...named, ...pins.covered])];
    this.dots.show(
      shown.map(({ place, side }) => ({ place, side })),
      ({ place, side }) => this.dot(place, side ? [span(`name ${side}`, place.name)] : []),
    );
  }

  private patch(place: Place): L.Layer {
    const circle = (radius: number, renderer: L.Renderer, className: string) =>
      L.circle(latLng(place), { radius, className, renderer, interactive: false });
    return L.layerGroup([
      circle(place.extent_m + SURROUNDINGS_M, this.land, "surroundings"),
      circle(place.extent_m, this.grounds, `grounds ${familyOf(place.category)}`),
    ]);
  }

  private dot(place: Place, name: HTMLElement[]): L.Layer {
    const look = `map-place ${familyOf(place.category)}`;
    const dot = marker(place, look, [span("dot"), ...name], { pane: "places", keyboard: false });
    return dot.on("click", () => this.onPick(place));
  }
}
