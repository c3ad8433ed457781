/** Markers are built from elements: Leaflet would read a string as HTML, and names are other people's text. */
import L from "leaflet";
import type { Point } from "../api/types";
import type { Rectangle } from "../logic/geography";

// The average width of a letter and the height of a line in a label, and the width at which the styles cut one short.
const LETTER_PX = 6.2;
const LINE_PX = 20;
const WIDEST_PX = 170;

export const SIDES = ["right", "left", "under"] as const;
export type Side = (typeof SIDES)[number];

export const latLng = ({ lat, lon }: Point) => L.latLng(lat, lon);

export const span = (className: string, textContent = "") =>
  Object.assign(document.createElement("span"), { className, textContent });

export function marker(point: Point, className: string, parts: HTMLElement[], options: L.MarkerOptions): L.Marker {
  // With no size given, the styles set it.
  const html = span("marker");
  html.append(...parts);
  return L.marker(latLng(point), { ...options, icon: L.divIcon({ html, className, iconSize: undefined }) });
}

/** Roughly where a label falls on screen. */
export function labelBox(map: L.Map, point: Point, text: string, side: Side): Rectangle {
  const { x, y } = map.latLngToContainerPoint(latLng(point));
  const width = Math.min(WIDEST_PX, text.length * LETTER_PX) + LINE_PX;
  const left = { right: x - LINE_PX / 2, left: x + LINE_PX / 2 - width, under: x - width / 2 }[side];
  return { x: left, y: side === "under" ? y : y - LINE_PX / 2, width, height: LINE_PX };
}

/** Where no label should go: past the map's edges, and under its controls. */
export function outOfSight(map: L.Map): Rectangle[] {
  const { x: left, y: top, width, height } = map.getContainer().getBoundingClientRect();
  const controls =
    map.getContainer().parentElement?.querySelectorAll(".map-zoom, .map-streets, .leaflet-control") ?? [];
  return [
    ...[-WIDEST_PX, width].map((x) => ({ x, y: 0, width: WIDEST_PX, height })),
    ...[-LINE_PX, height].map((y) => ({ x: 0, y, width, height: LINE_PX })),
    ...[...controls]
      .map((control) => control.getBoundingClientRect())
      .map(({ x, y, width, height }) => ({ x: x - left, y: y - top, width, height })),
  ];
}
