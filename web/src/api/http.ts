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

/** The time by the server's clock, so that ages and countdowns are right on a phone whose own is wrong. */
export const serverTime = (localMs = Date.now()) => localMs + skewMs;

export const failedWith = (error: unknown, ...statuses: number[]) =>
  error instanceof ApiError && statuses.includes(error.status);

/** Whether the same request may well succeed later. */
export const isPassing = (error: unknown) => failedWith(error, 0, 429, 502, 503, 504);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export async function request<M extends Method, P extends PathFor<M>>(
  method: M,
  path: P,
  { id = "", query, body }: Input<M, P> = {},
  token?: string,
): Promise<Output<M, P>> {
  const url = new URL(path.replace("{id}", encodeURIComponent(id)), location.origin);
  for (const [name, value] of Object.entries(query ?? {})) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const reply = await fetch(url, {
    method,
    headers,
    body: JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new ApiError("CloseUp can't be reached. Check your connection and try again.", 0);
  });
  const ahead = Date.parse(reply.headers.get("Date") ?? "") - Date.now();
  skewMs = Math.abs(ahead) > MIN_SKEW_MS ? ahead : 0;
  if (reply.ok) return reply.status === 204 ? (undefined as Output<M, P>) : reply.json();
  const problem = await reply.json().catch(() => null);
  throw new ApiError(problem?.detail ?? `The server answered ${reply.status}. Try again in a moment.`, reply.status);
}
