/** The Leaflet map behind `MapView`. */
import "leaflet/dist/leaflet.css";
import L from "leaflet";
import type { Box, Place, Point } from "../api/types";
import { boxOf } from "../logic/geography";
import { Backdrop } from "./backdrop";
import { latLng, marker } from "./markers";
import { type Pin, Pins } from "./pins";

export interface Handlers {
  onPin?(id: string): void;
  /** A labelled place of the backdrop was chosen. */
  onPlace?(place: Place): void;
  onPoint?(point: Point): void;
  onView?(box: Box): void;
}

// About a kilometre across on a phone.
const FRAMED_ZOOM = 16;
// The deepest that OpenStreetMap's tiles go.
const MAX_ZOOM = 19;
// Room for a pin and its name at the edge of the view.
const PIN_MARGIN_PX = 64;

export class TownMap {
  private readonly map: L.Map;
  private readonly backdrop: Backdrop;
  private readonly pins: Pins;
  private readonly resizes: ResizeObserver;
  private streets?: L.TileLayer;
  private me?: L.Marker;
  private steered = false;

  constructor(
    element: HTMLElement,
    private readonly handlers: () => Handlers,
  ) {
    const map = L.map(element, {
      zoomControl: false,
      attributionControl: false,
      minZoom: 1,
      maxZoom: MAX_ZOOM,
      worldCopyJump: true,
      // Leaflet finishes a zoom on a timer, which throws if the screen has been left meanwhile.
      zoomAnimation: false,
    }).setView([20, 0], 1);
    this.map = map;
    L.control.scale({ imperial: false, maxWidth: 80 }).addTo(map);
    const dropPin = (at: L.LatLng) => handlers().onPoint?.({ lat: at.lat, lon: at.wrap().lng });
    this.pins = new Pins(map, (id) => handlers().onPin?.(id));
    this.backdrop = new Backdrop(map, this.pins, (place) => handlers().onPlace?.(place));

    map.on("moveend", () => this.refresh());
    map.on("click", ({ latlng }) => dropPin(latlng));
    map.on(
      "keydown",
      ({ originalEvent: { key, target } }) => key === "Enter" && target === element && dropPin(map.getCenter()),
    );
    for (const gesture of ["pointerdown", "wheel", "keydown"]) {
      element.parentElement?.addEventListener(
        gesture,
        () => {
          this.steered = true;
        },
        { capture: true, passive: true },
      );
    }
    this.resizes = new ResizeObserver(() => map.invalidateSize());
    this.resizes.observe(element);
  }

  refresh(): void {
    const view = this.map.getBounds();
    const box = boxOf([view.getWest(), view.getSouth(), view.getEast(), view.getNorth()]);
    this.pins.declutter();
    this.backdrop.load(box);
    this.handlers().onView?.(box);
  }

  frame(points: Point[]): void {
    if (!points.length) return;
    this.steered = true;
    this.fit(points, PIN_MARGIN_PX);
  }

  /** Shows these until the map is taken anywhere else, by a person or by `frame`. */
  startOn(points: Point[]): void {
    if (points.length && !this.steered) this.fit(points, 0);
  }

  private fit(points: Point[], margin: number): void {
    // A lone point is shown from one step farther off, so that its neighbours say where it is.
    const maxZoom = points.length > 1 ? FRAMED_ZOOM : FRAMED_ZOOM - 1;
    this.map.fitBounds(L.latLngBounds(points.map(latLng)), { maxZoom, padding: [margin, margin], animate: false });
  }

  showPins(pins: Pin[]): void {
    this.pins.show(pins);
    this.backdrop.label();
  }

  showMe(point?: Point | null): void {
    this.me?.remove();
    this.me = point ? marker(point, "map-me", [], { interactive: false, keyboard: false }).addTo(this.map) : undefined;
  }

  showStreets(url?: string): void {
    this.streets?.remove();
    this.streets = url ? L.tileLayer(url, { maxZoom: MAX_ZOOM, className: "streets" }).addTo(this.map) : undefined;
  }

  zoomBy(steps: number): void {
    this.map.setZoom(this.map.getZoom() + steps);
  }

  remove(): void {
    this.resizes.disconnect();
    this.backdrop.stop();
    this.map.remove();
  }
}
