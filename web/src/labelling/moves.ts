/** The label game's routes. Each move is answered with the whole game as it then stands. */
import type { Schemas } from "../api/types";
import { adminToken, asAdmin } from "../console/admin";
import { download } from "../ui/giving";

export type Need = Schemas["Need"];
export type Use = NonNullable<Schemas["Judgment"]["use"]>;

export const LONGEST_NEED = 1000;

export const moves = {
  needs: async () => (await asAdmin("get", "/v1/admin/needs")).needs,
  start: (text: string) => asAdmin("post", "/v1/admin/needs", { body: { text } }),
  get: (id: string) => asAdmin("get", "/v1/admin/needs/{id}", { id }),
  change: (id: string, body: Schemas["NeedChanges"]) => asAdmin("put", "/v1/admin/needs/{id}", { id, body }),
  remove: (id: string) => asAdmin("delete", "/v1/admin/needs/{id}", { id }),
  judge: (id: string, body: Schemas["Judgment"]) => asAdmin("put", "/v1/admin/needs/{id}/labels", { id, body }),
  takeBack: (id: string, item: string) => asAdmin("delete", "/v1/admin/needs/{id}/labels", { id, query: { item } }),
  item: (id: string) => asAdmin("get", "/v1/admin/items/{id}", { id }),
};

export async function saveLabels(file: "labels.qrels" | "labels.jsonl"): Promise<void> {
  const reply = await fetch(`/v1/admin/${file}`, { headers: { Authorization: `Bearer ${adminToken.value}` } });
  if (!reply.ok) throw new Error(`The labels did not come (${reply.status}). Try again in a moment.`);
  download(file, "text/plain", await reply.text());
}
