/** Sharing this device's position, which a browser can do only while the page is on screen. */
import { effect, signal } from "@preact/signals";
import { serverTime } from "../api/http";
import { ensureToken, storedToken } from "../api/identity";
import { api } from "../api/routes";
import type { Point } from "../api/types";
import { stream } from "./questions";
import { personal } from "./stored";

// A walker covers 7 m in this time, less than a fix's error.
const REPORT_EVERY_MS = 5_000;
// A watch says nothing while the phone lies still, yet presence fades without fresh fixes.
const REFRESH_EVERY_MS = 45_000;
const OPTIONS: PositionOptions = { enableHighAccuracy: true, maximumAge: 15_000, timeout: 30_000 };

export const sharing = personal("sharing", false);
export const position = signal<Point | null>(null);
/** Whether the server has been told a position since the page opened. */
export const reported = signal(false);
export const locationFault = signal<string | null>(null);

let reporting: Promise<unknown> = Promise.resolve();

function explain({ code, PERMISSION_DENIED }: GeolocationPositionError): string {
  if (!isSecureContext)
    return "Browsers give a location only to HTTPS pages. Ask whoever runs CloseUp for that address.";
  if (code === PERMISSION_DENIED) return "Location is blocked for this site. Allow it in the browser's settings.";
  return "Your position can't be found just now.";
}

async function report({ coords, timestamp }: GeolocationPosition): Promise<void> {
  const { latitude: lat, longitude: lon, accuracy, speed } = coords;
  if (!(await storedToken())) return stream.ensure();
  await api.report({ lat, lon, accuracy, speed: speed ?? undefined, time: serverTime(timestamp) / 1000 });
  reported.value = sharing.value;
  await stream.ensure();
}

/** Starts watching, and returns the way to stop. */
function watch(): () => void {
  let stopped = false;
  let unsent: GeolocationPosition | null = null;
  let resting: number | undefined;

  function send(): void {
    resting = undefined;
    if (!unsent || stopped) return;
    // A fix that does not arrive is not worth repeating: a newer one follows.
    reporting = report(unsent).catch(() => {});
    unsent = null;
    resting = setTimeout(send, REPORT_EVERY_MS);
  }
  function found(fix: GeolocationPosition): void {
    if (stopped) return;
    position.value = { lat: fix.coords.latitude, lon: fix.coords.longitude };
    locationFault.value = null;
    unsent = fix;
    if (resting === undefined) send();
  }
  function failed(error: GeolocationPositionError): void {
    // Chromium reports a denial as the page closes. A real one comes again when the page is next on screen.
    if (document.hidden) return;
    const denied = error.code === error.PERMISSION_DENIED;
    if (denied || !position.value) locationFault.value = explain(error);
    if (denied) sharing.value = false;
  }
  const refresh = () => document.hidden || navigator.geolocation.getCurrentPosition(found, failed, OPTIONS);

  const watcher = navigator.geolocation.watchPosition(found, failed, OPTIONS);
  const refresher = setInterval(refresh, REFRESH_EVERY_MS);
  addEventListener("online", refresh);
  document.addEventListener("visibilitychange", refresh);
  return () => {
    stopped = true;
    navigator.geolocation.clearWatch(watcher);
    clearInterval(refresher);
    removeEventListener("online", refresh);
    document.removeEventListener("visibilitychange", refresh);
    position.value = null;
    reported.value = false;
  };
}

export const shareWhenAllowed = () => effect(() => (sharing.value ? watch() : undefined));

export async function startSharing(): Promise<void> {
  await ensureToken();
  locationFault.value = null;
  sharing.value = true;
}

export async function stopSharing(): Promise<void> {
  sharing.value = false;
  // A fix still on its way would otherwise arrive after the request to forget.
  await reporting;
  await api.forgetPosition();
}
