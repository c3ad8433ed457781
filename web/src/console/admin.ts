/** The admin token, and the routes behind it. */
import { effect, signal } from "@preact/signals";
import { failedWith, membership, request } from "../api/http";
import type { Input, Method, PathFor, Schemas } from "../api/types";
import { timeZone } from "../state/clock";
import { takeFromFragment } from "../state/router";

const KEY = "closeup.admin";

/** Kept for this tab alone, so that closing it signs out. */
export const adminToken = signal(takeFromFragment("token") ?? sessionStorage.getItem(KEY) ?? "");
export const refused = signal(false);

membership.token = async () => adminToken.value;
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

export type CaseState = "open" | "hidden" | "all";
type PlaceFields = Schemas["PlaceDetails"];

export const admin = {
  stats: (days: number) => asAdmin("get", "/v1/admin/stats", { query: { days, time_zone: timeZone() } }),
  addPlace: (body: PlaceFields) => asAdmin("post", "/v1/admin/places", { body }),
  correctPlace: (id: string, body: PlaceFields) => asAdmin("put", "/v1/admin/places/{id}", { id, body }),
  removePlace: (id: string) => asAdmin("delete", "/v1/admin/places/{id}", { id }),

  cases: async (state: CaseState) => (await asAdmin("get", "/v1/admin/cases", { query: { state } })).cases,
  openCase: (body: Schemas["Subject"]) => asAdmin("post", "/v1/admin/cases", { body }),
  decide: (id: string, body: Schemas["Decision"]) => asAdmin("post", "/v1/admin/cases/{id}/actions", { id, body }),
  bans: async () => (await asAdmin("get", "/v1/admin/bans")).bans,
  liftBan: (id: string) => asAdmin("delete", "/v1/admin/bans/{id}", { id }),
  log: async () => (await asAdmin("get", "/v1/admin/log")).entries,
  plant: (body: Schemas["KnownQuestion"]) => asAdmin("post", "/v1/admin/test-questions", { body }),

  links: async () => (await asAdmin("get", "/v1/admin/join-links")).links,
  addLink: (body: Schemas["LinkDraft"]) => asAdmin("post", "/v1/admin/join-links", { body }),
  revokeLink: (id: string) => asAdmin("delete", "/v1/admin/join-links/{id}", { id }),
  keys: async () => (await asAdmin("get", "/v1/admin/keys")).keys,
  addKey: (body: Schemas["ServiceKey"]) => asAdmin("post", "/v1/admin/keys", { body }),
  revokeKey: (name: string) => asAdmin("delete", "/v1/admin/keys/{name}", { name }),
};
