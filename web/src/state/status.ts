/** What this installation is like. The last known is used until the server has answered, and without a signal. */
import { api } from "../api/routes";
import type { Status } from "../api/types";
import { stored } from "./stored";

export const status = stored<Status | null>("status", null);

export async function loadStatus(): Promise<void> {
  status.value = await api.status().catch(() => status.value);
}

/** The address of a page for other people's phones. */
export const publicUrl = (path: string) => (status.value?.public_url || location.origin).replace(/\/$/, "") + path;
