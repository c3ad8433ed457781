/** This browser's anonymous identity. It is kept in IndexedDB, which the service worker can read too. */
import { del, get, set, update } from "idb-keyval";
import { ApiError, failedWith, request } from "./http";
import type { Input, Method, PathFor } from "./types";

export const storedToken = () => get<string>("token");

/** A join link's code waits here until the first screen has been read. */
export const keepJoinCode = (code: string) => set("join", code);
export const storedJoinCode = () => get<string>("join");

let registering: Promise<string> | undefined;

/** The token, made when first needed: someone who only searches never gets an identity. */
export async function ensureToken(): Promise<string> {
  const token = await storedToken();
  if (token) return token;
  registering ??= register().finally(() => {
    registering = undefined;
  });
  return registering;
}

async function register(): Promise<string> {
  const device = await request("post", "/v1/devices", { query: { join: await storedJoinCode() } });
  // Two tabs may register at once; both go on with whichever token was stored first.
  await update<string>("token", (first) => first ?? device.token);
  await del("join");
  return (await storedToken()) ?? device.token;
}

/** Takes over the identity that another browser handed over with this code. */
export async function claim(code: string): Promise<void> {
  const device = await request("post", "/v1/devices/claim", { body: { code } });
  await set("token", device.token);
}

export async function dropToken(refused: string): Promise<void> {
  if ((await storedToken()) === refused) await del("token");
}

export async function asDevice<M extends Method, P extends PathFor<M>>(method: M, path: P, input?: Input<M, P>) {
  const token = await ensureToken();
  try {
    return await request(method, path, input, token);
  } catch (error) {
    if (!failedWith(error, 401)) throw error;
    await dropToken(token);
    throw new ApiError("The server no longer knows this browser. Try again to start afresh.", 401);
  }
}
