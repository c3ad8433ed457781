/** What the server keeps about this person, as the phone app reads and changes it. */
import { effect, signal } from "@preact/signals";
import { clear } from "idb-keyval";
import { api } from "../api/routes";
import type { Preferences } from "../api/types";
import { loadStay } from "../state/check-in";
import { timeZone } from "../state/clock";
import { stopSharing } from "../state/location";
import { connection, stream } from "../state/questions";
import { personal } from "../state/stored";
import { sayError } from "../state/toast";

export const welcomed = personal("welcomed", false);
export const hasTracker = personal("tracker", false);
export const preferences = signal<Preferences | null>(null);

let saving: Promise<unknown> = Promise.resolve();
let unsaved = 0;

function inTurn(task: () => Promise<Preferences>): Promise<void> {
  unsaved++;
  const done = saving.then(task).finally(() => unsaved--);
  saving = done.catch(() => {});
  return done.then((saved) => {
    if (!unsaved) preferences.value = saved;
  });
}

/** Shows a change at once. It is saved on top of what the server has, which another tab may have changed. */
export function changePreferences(change: (old: Preferences) => Partial<Preferences>): Promise<void> {
  const before = preferences.value;
  preferences.value = before && { ...before, ...change(before) };
  return inTurn(async () => {
    const old = await api.preferences();
    return api.savePreferences({ ...old, time_zone: timeZone(), ...change(old) });
  }).catch((error) => {
    preferences.value = before;
    sayError(error);
  });
}

export async function loadPreferences(): Promise<void> {
  await inTurn(api.preferences);
  const { quiet_hours, usual_places, time_zone } = preferences.value ?? {};
  // Quiet hours follow a traveller.
  if ((quiet_hours || usual_places?.length) && time_zone !== timeZone()) await changePreferences(() => ({}));
}

export const loadWhenConnected = () =>
  effect(() => {
    // A failure here is the connection's, and the next one loads them again.
    if (connection.value === "live") Promise.allSettled([loadPreferences(), loadStay()]);
  });

/** Erases this person from the server, then from this browser. */
export async function erase(): Promise<void> {
  await stopSharing();
  await api.erase();
  stream.close();
  const registration = await navigator.serviceWorker?.getRegistration();
  await Promise.allSettled([clear(), registration?.unregister()]);
  localStorage.clear();
  location.replace("/app");
}
