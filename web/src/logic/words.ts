/** Times, distances and counts as people say them. */

export const MINUTE_MS = 60_000;

/** In the API's order: 0 is Monday. */
export const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

export const count = (n: number, one: string, several = `${one}s`) =>
  `${n.toLocaleString("en")} ${n === 1 ? one : several}`;

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export function duration(minutes: number): string {
  const whole = Math.round(minutes);
  const [hours, rest] = [Math.floor(whole / 60), whole % 60];
  if (!hours) return `${rest} min`;
  return rest ? `${hours} h ${rest} min` : `${hours} h`;
}

export const seconds = (s: number) => (Math.round(s) < 120 ? `${Math.round(s)} s` : duration(s / 60));

export function age(time: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(time)) / MINUTE_MS);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : `${count(Math.floor(minutes / (24 * 60)), "day")} ago`;
}

export function timeLeft(end: string, now: number): string {
  const minutes = (Date.parse(end) - now) / MINUTE_MS;
  return minutes < 1 ? "under a minute left" : `${duration(minutes)} left`;
}

export const clockTime = (time: string) => new Date(time).toLocaleTimeString([], { timeStyle: "short" });

export function distance(metres: number): string {
  const tens = Math.round(metres / 10) * 10;
  if (tens < 1000) return `${Math.max(10, tens)} m`;
  return `${(metres / 1000).toLocaleString("en", { maximumFractionDigits: metres < 10_000 ? 1 : 0 })} km`;
}

/** A place's category as imported, such as `food_court`, made fit to show. */
export const categoryName = (category?: string | null) =>
  (category ?? "").replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

export const joined = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(" · ");
