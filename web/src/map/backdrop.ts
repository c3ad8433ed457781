/** A map with no tiles: the index's own places, as built-up land with names on it. */
import L from "leaflet";
import { api } from "../api/routes";
import type { Box, Place } from "../api/types";
import { familyOf, uncluttered } from "../logic/geography";
import { labelBox, latLng, marker, outOfSight, SIDES, span } from "./markers";
import type { Pins } from "./pins";

// Enough to give a town its shape; only some of them find room for a name.
const PLACES_DRAWN = 200;
// Land is drawn this far around each place, so that neighbours run together into districts.
const SURROUNDINGS_M = 170;
// Zoomed out, that would vanish.
const SURROUNDINGS_PX = 16;
// A zoom or a drag is often several moves in a row.
const SETTLE_MS = 120;
const DOT_PX = 8;

export class Backdrop {
  private readonly layers = L.layerGroup();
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
    for (const layer of [this.land, this.grounds, this.layers]) layer.addTo(map);
  }

  load(box: Box): void {
    this.draw();
    this.stop();
    const timer = setTimeout(async () => {
      const places = await api.placesWithin(box, PLACES_DRAWN).catch(() => this.places);
      if (timer !== this.timer) return;
      this.places = places;
      this.draw();
    }, SETTLE_MS);
    this.timer = timer;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  draw(): void {
    const { map, places } = this;
    this.layers.clearLayers();
    const metresPerPixel = map.distance(map.containerPointToLatLng([0, 0]), map.containerPointToLatLng([1, 0]));
    const around = Math.max(SURROUNDINGS_M, SURROUNDINGS_PX * metresPerPixel);
    for (const place of places) this.patch(place, place.extent_m + around, this.land, "surroundings");
    for (const place of places) this.patch(place, place.extent_m, this.grounds, `grounds ${familyOf(place.category)}`);

    const unpinned = places.filter(({ id }) => !this.pins.has(id));
    const labels = unpinned.map((place) =>
      SIDES.map((side) => ({ place, side, ...labelBox(map, place, place.name, side) })),
    );
    const named = uncluttered(labels, [...this.pins.covered, ...outOfSight(map)]);
    for (const { place, side } of named) this.dot(place, [span(`name ${side}`, place.name)]);
    const dots = unpinned.map((place) => {
      const { x, y } = map.latLngToContainerPoint(latLng(place));
      return [{ place, x: x - DOT_PX / 2, y: y - DOT_PX / 2, width: DOT_PX, height: DOT_PX }];
    });
    for (const { place } of uncluttered(dots, [...named, ...this.pins.covered])) this.dot(place, []);
  }

  private patch(place: Place, radius: number, renderer: L.Renderer, className: string): void {
    L.circle(latLng(place), { radius, className, renderer, interactive: false }).addTo(this.layers);
  }

  private dot(place: Place, name: HTMLElement[]): void {
    marker(place, `map-place ${familyOf(place.category)}`, [span("dot"), ...name], { pane: "places", keyboard: false })
      .on("click", () => this.onPick(place))
      .addTo(this.layers);
  }
}
