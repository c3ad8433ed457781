/** Preferences in words. */
import type { Preferences } from "../api/types";

/** In the API's order: 0 is Monday. */
export const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

const DAY_SETS: Record<string, string> = { "01234": "Weekdays", "56": "Weekends", "0123456": "Every day" };

export function daysName(days: number[]): string {
  const inOrder = [...days].sort();
  return DAY_SETS[inOrder.join("")] ?? inOrder.map((day) => DAYS[day]).join(", ");
}

export const isPaused = (preferences: Pick<Preferences, "paused_until"> | null, now: number) =>
  Date.parse(preferences?.paused_until ?? "") > now;

export const toggled = <T>(items: T[], item: T) =>
  items.includes(item) ? items.filter((other) => other !== item) : [...items, item];

/** Compared by value, as the item may come from an earlier copy of the list. */
export const without = <T>(items: T[], item: T) =>
  items.filter((other) => JSON.stringify(other) !== JSON.stringify(item));
