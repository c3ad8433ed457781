import { signal } from "@preact/signals";
import { serverTime } from "../api/http";

// Ages and countdowns are shown in minutes.
const TICK_MS = 5_000;

const tick = signal(0);
setInterval(() => tick.value++, TICK_MS);

/** The present time. A component that calls this is drawn again as time passes. */
export function now(): number {
  tick.value;
  return serverTime();
}

export const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
