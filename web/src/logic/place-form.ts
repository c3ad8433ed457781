/** A place as the text of a form, and back. */
import type { Place, Point, Schemas } from "../api/types";

export type PlaceForm = Record<"name" | "position" | "category" | "address" | "extent" | "building" | "floor", string>;

// Six decimals are ten centimetres.
export const positionText = ({ lat, lon }: Point) => `${Number(lat.toFixed(6))}, ${Number(lon.toFixed(6))}`;

/** Reads "1.2803, 103.8447" as maps copy it, with or without brackets. */
export function readPosition(text: string): Point | null {
  const match = /^\(?\s*([-+]?\d+(?:\.\d+)?)\s*[,; ]\s*([-+]?\d+(?:\.\d+)?)\s*\)?$/.exec(
    text.trim().replaceAll("−", "-"),
  );
  // "1,28" is far more likely one number with a decimal comma than a point in whole degrees.
  if (!match || /^[-+]?\d+,\d+$/.test(text.trim())) return null;
  const [lat, lon] = [Number(match[1]), Number(match[2])];
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? { lat, lon } : null;
}

export const formOf = (place?: Place): PlaceForm => ({
  name: place?.name ?? "",
  position: place ? positionText(place) : "",
  category: place?.category ?? "",
  address: place?.address ?? "",
  extent: place ? String(Math.round(place.extent_m)) : "",
  building: place?.building ?? "",
  floor: place?.floor ?? "",
});

export function fieldsOf({ position, extent, ...texts }: PlaceForm): Schemas["PlaceDetails"] {
  const point = readPosition(position);
  if (!point)
    throw new Error("Drop a pin on the map, or give the position as latitude, longitude, such as 1.2803, 103.8447.");
  return { ...texts, ...point, extent_m: Number(extent) };
}
