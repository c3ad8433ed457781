/** Preferences in words. */
import type { Preferences, Schemas } from "../api/types";
import { WEEKDAYS } from "./words";

const DAY_SETS: Record<string, string> = { "01234": "Weekdays", "56": "Weekends", "0123456": "Every day" };

export function daysName(days: number[]): string {
  const inOrder = [...days].sort();
  return DAY_SETS[inOrder.join("")] ?? inOrder.map((day) => WEEKDAYS[day]).join(", ");
}

export const isPaused = (preferences: Pick<Preferences, "paused_until"> | null, now: number) =>
  Date.parse(preferences?.paused_until ?? "") > now;

/** By this browser's clock. The hours run past midnight if they end before they start, and all day if the two are equal. */
export function isDuring({ start, end }: Schemas["Hours"], now: number): boolean {
  const clock = new Date(now).toTimeString().slice(0, "HH:MM".length);
  return start < end ? start <= clock && clock < end : start <= clock || clock < end;
}

export const toggled = <T>(items: T[], item: T) =>
  items.includes(item) ? items.filter((other) => other !== item) : [...items, item];

/** Compared by value, as the item may come from an earlier copy of the list. */
export const without = <T>(items: T[], item: T) =>
  items.filter((other) => JSON.stringify(other) !== JSON.stringify(item));
