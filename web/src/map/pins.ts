/** The pins that a screen puts on its map. */
import type L from "leaflet";
import type { Point } from "../api/types";
import { type Rectangle, uncluttered } from "../logic/geography";
import { labelBox, latLng, marker, span } from "./markers";

export interface Pin extends Point {
  id: string;
  label: string;
  badge: string;
  picked?: boolean;
}

// A pin's head as the styles draw it: its diameter, and how far its centre is above the point.
const HEAD_PX = 30;
const RAISED_PX = 21;

export class Pins {
  private readonly shown = new Map<string, { pin: Pin; marker: L.Marker }>();
  /** The parts of the screen that pins and their names cover. */
  covered: Rectangle[] = [];

  constructor(
    private readonly map: L.Map,
    private readonly onPick: (id: string) => void,
  ) {}

  has = (id: string) => this.shown.has(id);

  /** Markers are kept and changed rather than made again, so that one with the keyboard's focus keeps it. */
  show(pins: Pin[]): void {
    const wanted = new Set(pins.map(({ id }) => id));
    for (const [id, { marker }] of this.shown) {
      if (wanted.has(id)) continue;
      marker.remove();
      this.shown.delete(id);
    }
    for (const pin of pins) {
      const known = this.shown.get(pin.id);
      if (JSON.stringify(known?.pin) === JSON.stringify(pin)) continue;
      const marker = known?.marker ?? this.add(pin);
      this.shown.set(pin.id, { pin, marker });
      marker.setLatLng(latLng(pin)).setZIndexOffset(pin.picked ? 1000 : 0);
      const element = marker.getElement();
      element?.firstElementChild?.replaceChildren(span("head"), span("badge", pin.badge), span("name", pin.label));
      element?.setAttribute("aria-pressed", String(!!pin.picked));
    }
    this.declutter();
  }

  declutter(): void {
    const all = [...this.shown.values()].sort((a, b) => Number(!!b.pin.picked) - Number(!!a.pin.picked));
    const heads = all.map(({ pin }) => {
      const { x, y } = this.map.latLngToContainerPoint(latLng(pin));
      return { x: x - HEAD_PX / 2, y: y - RAISED_PX - HEAD_PX / 2, width: HEAD_PX, height: HEAD_PX };
    });
    const names = all.map(({ pin }) => ({ pin, ...labelBox(this.map, pin, pin.label, "under") }));
    const named = new Set(
      uncluttered(
        names.map((name) => [name]),
        heads,
      ).map(({ pin }) => pin),
    );
    for (const { pin, marker } of all)
      marker.getElement()?.classList.toggle("nameless", !pin.picked && !named.has(pin));
    this.covered = [...heads, ...names.filter(({ pin }) => pin.picked || named.has(pin))];
  }

  private add(pin: Pin): L.Marker {
    return marker(pin, "map-pin", [], {})
      .on("click", () => this.onPick(pin.id))
      .on("keydown", ({ originalEvent }) => {
        if (!["Enter", " "].includes(originalEvent.key)) return;
        originalEvent.preventDefault();
        this.onPick(pin.id);
      })
      .addTo(this.map);
  }
}
