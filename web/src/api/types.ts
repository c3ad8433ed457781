/** Names for the API's types, which `npm run types` generates from the server's OpenAPI document. */
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type Place = Schemas["Place"];
export type Question = Schemas["PublicQuestion"];
export type Answer = Schemas["PublicAnswer"];
export type PlaceNote = Schemas["PublicNote"];
export type SearchResult = Schemas["SearchResult"];
export type Status = Schemas["Status"];
export type NewQuestion = Schemas["Ask"];
export type NewAnswer = Schemas["Reply"];
/** Every part may be left out of a request, and every part is in the reply. */
export type Preferences = Required<Schemas["Preferences"]>;
export type Message = Schemas[Extract<keyof Schemas, `${string}Message`>];
export type Point = Pick<Place, "lat" | "lon">;
export type Box = [west: number, south: number, east: number, north: number];

export type Method = "get" | "post" | "put" | "delete";
export type PathFor<M extends Method> = { [P in keyof paths]: paths[P][M] extends object ? P : never }[keyof paths];

type Json<T> = T extends { content: { "application/json": infer Content } } ? Content : undefined;

/** What a route takes: the parts of its path, its query and its body. */
export type Input<M extends Method, P extends PathFor<M>> = {
  id?: string;
  answer_id?: string;
  name?: string;
  query?: paths[P][M] extends { parameters: { query?: infer Query } } ? Query : never;
  body?: paths[P][M] extends { requestBody: infer Body } ? Json<Body> : never;
};

export type Output<M extends Method, P extends PathFor<M>> = paths[P][M] extends { responses: infer Replies }
  ? Json<Replies[Exclude<keyof Replies, "default">]>
  : never;
