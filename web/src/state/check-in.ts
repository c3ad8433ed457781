/** The place at which this person has said that they are. */
import { api } from "../api/routes";
import type { Schemas } from "../api/types";
import { now } from "./clock";
import { stream } from "./questions";
import { personal } from "./stored";

/** How long a check-in lasts where the person was not asked: about one errand. */
export const BRIEF_STAY_MINUTES = 30;

const latest = personal<Schemas["Stay"] | null>("stay", null);

export const stay = () => (latest.value && Date.parse(latest.value.until) > now() ? latest.value : null);

export async function checkIn(placeId: string, minutes: number): Promise<void> {
  latest.value = await api.checkIn(placeId, minutes);
  await stream.ensure();
}

export async function checkOut(): Promise<void> {
  await api.checkOut();
  latest.value = null;
}

export async function loadStay(): Promise<void> {
  latest.value = (await api.me()).check_in;
}
