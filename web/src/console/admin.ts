/** The admin token, and the routes behind it. */
import { effect, signal } from "@preact/signals";
import { failedWith, request } from "../api/http";
import type { Input, Method, PathFor, Schemas } from "../api/types";
import { timeZone } from "../state/clock";
import { takeFromFragment } from "../state/router";

const KEY = "closeup.admin";

/** Kept for this tab alone, so that closing it signs out. */
export const adminToken = signal(takeFromFragment("token") ?? sessionStorage.getItem(KEY) ?? "");
export const refused = signal(false);

effect(() => sessionStorage.setItem(KEY, adminToken.value));
// Pasting the link into a tab that already shows the console loads nothing.
addEventListener("hashchange", () => {
  adminToken.value = takeFromFragment("token") ?? adminToken.value;
});

export async function asAdmin<M extends Method, P extends PathFor<M>>(method: M, path: P, input?: Input<M, P>) {
  try {
    return await request(method, path, input, adminToken.value);
  } catch (error) {
    if (failedWith(error, 401, 403)) {
      refused.value = true;
      adminToken.value = "";
    }
    throw error;
  }
}

type PlaceFields = Schemas["PlaceDetails"];

export const admin = {
  stats: (days: number) => asAdmin("get", "/v1/admin/stats", { query: { days, time_zone: timeZone() } }),
  addPlace: (body: PlaceFields) => asAdmin("post", "/v1/admin/places", { body }),
  correctPlace: (id: string, body: PlaceFields) => asAdmin("put", "/v1/admin/places/{id}", { id, body }),
  removePlace: (id: string) => asAdmin("delete", "/v1/admin/places/{id}", { id }),
};
