/** The archive's ages and hours, as people say them. */
import { age, count, MINUTE_MS } from "../logic/words";

const DAY_MS = 24 * 60 * MINUTE_MS;
const DAYS_A_MONTH = 30.44;

export function whenAnswered(time: string | null, now: number): string {
  // An imported date that is yet to come is a mistake, and must not read as fresh.
  if (!time || Date.parse(time) > now + DAY_MS) return "Undated";
  const months = Math.floor((now - Date.parse(time)) / DAY_MS / DAYS_A_MONTH);
  if (months < 2) return age(time, now).replace("just now", "A moment ago");
  return `${months < 24 ? count(months, "month") : count(Math.floor(months / 12), "year")} ago`;
}

export const hourName = (hour: number) => `${hour % 12 || 12}${hour < 12 ? "am" : "pm"}`;
