/** The routes that the search page and the phone app call. The compiler checks each against the server's own. */
import { request } from "./http";
import { asDevice } from "./identity";
import type { Box, NewAnswer, NewQuestion, Point, Preferences, Schemas } from "./types";

export const LONGEST_QUERY = 300;

// Five decimals are a metre.
const latLon = ({ lat, lon }: Point) => `${lat.toFixed(5)},${lon.toFixed(5)}`;
const nearIfKnown = (point: Point | null) => (point ? latLon(point) : undefined);

export const api = {
  status: () => request("get", "/v1/status"),
  needsLink: async () => (await request("get", "/v1/joining")).needs_link,
  search: (q: string, near: Point | null, place_id?: string) =>
    request("get", "/v1/search", { query: { q, near: nearIfKnown(near), place_id } }),
  web: (q: string) => request("get", "/v1/web", { query: { q } }),
  related: async (q: string, place_id: string | undefined, limit: number) =>
    (await request("get", "/v1/related", { query: { q, place_id, limit } })).related,
  usual: async (place_id: string, question?: string) =>
    (await request("get", "/v1/usual", { query: { place_id, question } })).usual,

  place: (id: string) => request("get", "/v1/places/{id}", { id }),
  places: async (q: string, near: Point | null, limit: number) =>
    (await request("get", "/v1/places", { query: { q, near: nearIfKnown(near), limit } })).places,
  placesNearby: async (near: Point, limit: number) =>
    (await request("get", "/v1/places/nearby", { query: { near: latLon(near), limit } })).places,
  placesWithin: async (box: Box, limit: number) =>
    (await request("get", "/v1/places/within", { query: { bbox: box.join(), limit } })).places,

  question: (id: string) => request("get", "/v1/questions/{id}", { id }),
  questionsWithin: async (box: Box, limit: number) =>
    (await request("get", "/v1/questions", { query: { bbox: box.join(), limit } })).questions,
  questionsAt: async (place_id: string) => (await request("get", "/v1/questions", { query: { place_id } })).questions,
  form: (text: string, place_id?: string) => request("get", "/v1/questions/form", { query: { text, place_id } }),
  ask: (body: NewQuestion) => asDevice("post", "/v1/questions", { body }),
  answer: (id: string, body: NewAnswer) => asDevice("post", "/v1/questions/{id}/answers", { id, body }),
  pass: (id: string, reason: Schemas["Pass"]["reason"]) =>
    asDevice("post", "/v1/questions/{id}/pass", { id, body: { reason } }),
  follow: (id: string, notify?: boolean) => asDevice("put", "/v1/questions/{id}/following", { id, body: { notify } }),
  unfollow: (id: string) => asDevice("delete", "/v1/questions/{id}/following", { id }),

  thank: (id: string, answer_id: string) =>
    asDevice("post", "/v1/questions/{id}/answers/{answer_id}/thanks", { id, answer_id }),
  judge: (id: string, right: boolean) => asDevice("put", "/v1/questions/{id}/feedback", { id, body: { right } }),
  helped: (id: string) => asDevice("post", "/v1/questions/{id}/helped", { id }),
  standing: () => asDevice("get", "/v1/me/standing"),
  notes: async (place_id: string) => (await request("get", "/v1/notes", { query: { place_id } })).notes,
  postNote: (place_id: string, text: string) => asDevice("post", "/v1/notes", { body: { place_id, text } }),
  withdrawNote: (id: string) => asDevice("delete", "/v1/notes/{id}", { id }),
  complain: (body: Schemas["Report"]) => asDevice("post", "/v1/reports", { body }),
  block: (body: Schemas["Subject"]) => asDevice("post", "/v1/me/blocks", { body }),
  unblockAll: () => asDevice("delete", "/v1/me/blocks"),

  me: () => asDevice("get", "/v1/me"),
  erase: () => asDevice("delete", "/v1/me"),
  export: () => asDevice("get", "/v1/me/export"),
  myQuestions: () => asDevice("get", "/v1/me/questions"),
  offer: async () => (await asDevice("get", "/v1/me/offer")).question,
  preferences: () => asDevice("get", "/v1/me/preferences") as Promise<Preferences>,
  savePreferences: (body: Preferences) => asDevice("put", "/v1/me/preferences", { body }) as Promise<Preferences>,
  checkIn: (place_id: string, minutes: number) => asDevice("put", "/v1/me/check-in", { body: { place_id, minutes } }),
  checkOut: () => asDevice("delete", "/v1/me/check-in"),
  report: (body: Schemas["Fix"]) => asDevice("post", "/v1/locations", { body }),
  forgetPosition: () => asDevice("delete", "/v1/locations"),
  newTracker: () => asDevice("post", "/v1/me/tracker"),
  revokeTracker: () => asDevice("delete", "/v1/me/tracker"),
  handover: () => asDevice("post", "/v1/me/handover"),
  subscribe: (body: Schemas["Subscription"]) => asDevice("put", "/v1/me/push", { body }),
  unsubscribe: (endpoint: string) => asDevice("delete", "/v1/me/push", { query: { endpoint } }),
};
