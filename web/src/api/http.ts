/** One request to the server, with every failure turned into a sentence that a person can act on. */
import type { Input, Method, Output, PathFor } from "./types";

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when no reply came. */
    readonly status: number,
  ) {
    super(message);
  }
}

// A phone with one bar neither connects nor fails. No route takes anywhere near this long.
const TIMEOUT_MS = 15_000;
// The Date header counts whole seconds and arrives late, so smaller differences mean nothing.
const MIN_SKEW_MS = 5_000;

let skewMs = 0;

/** Open routes get a token only once the server has asked for one, so that elsewhere a search is tied to nobody. */
export const membership = { needed: false, token: async (): Promise<string | undefined> => undefined };

/** The time by the server's clock, so that ages and countdowns are right on a phone whose own is wrong. */
export const serverTime = (localMs = Date.now()) => localMs + skewMs;

export const failedWith = (error: unknown, ...statuses: number[]) =>
  error instanceof ApiError && statuses.includes(error.status);

/** Whether the same request may well succeed later. */
export const isPassing = (error: unknown) => failedWith(error, 0, 429, 502, 503, 504);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

function unreachable(): never {
  throw new ApiError("CloseUp can't be reached. Check your connection and try again.", 0);
}

export async function request<M extends Method, P extends PathFor<M>>(
  method: M,
  path: P,
  input: Input<M, P> = {},
  token?: string,
): Promise<Output<M, P>> {
  const { query, body } = input;
  const filled = path.replace(/{(\w+)}/g, (_, part: "id") => encodeURIComponent(input[part] ?? ""));
  const url = new URL(filled, location.origin);
  for (const [name, value] of Object.entries(query ?? {})) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  const headers = new Headers();
  const asMember = membership.needed;
  const bearer = token ?? (asMember ? await membership.token() : undefined);
  if (bearer) headers.set("Authorization", `Bearer ${bearer}`);
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const reply = await fetch(url, {
    method,
    headers,
    body: JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(unreachable);
  const ahead = Date.parse(reply.headers.get("Date") ?? "") - Date.now();
  skewMs = Math.abs(ahead) > MIN_SKEW_MS ? ahead : 0;
  // A reply that breaks off, or a Wi-Fi's sign-in page in its place, is no more a reply than none.
  if (reply.ok) return reply.status === 204 ? (undefined as Output<M, P>) : reply.json().catch(unreachable);
  const problem = await reply.json().catch(() => null);
  if (problem?.code === "members_only" && !asMember) {
    membership.needed = true;
    return request(method, path, input, token);
  }
  throw new ApiError(problem?.detail ?? `The server answered ${reply.status}. Try again in a moment.`, reply.status);
}
