/** The figures that the console charts. */
import type { Schemas } from "../api/types";
import { percent, seconds } from "./words";

export type Day = Schemas["DayStats"];

export interface Measure {
  title: string;
  /** What the figure for the whole period is. */
  meaning: string;
  /** Over any run of days, or null where those days say nothing. */
  of(days: Day[]): number | null;
  format(value: number): string;
  /** The top of the chart, where that is fixed. */
  top?: number;
}

const total = (days: Day[], part: "questions" | "answered" | "invitations") =>
  days.reduce((sum, day) => sum + day[part], 0);
const ratio = (part: number, whole: number) => (whole ? part / whole : null);

/** The median of the days' medians, each day counting as often as it had answered questions. */
function typicalWait(days: Day[]): number | null {
  const timed = days.filter((day) => day.median_first_answer_s !== null);
  let rest = total(timed, "answered") / 2;
  for (const day of timed.sort((a, b) => Number(a.median_first_answer_s) - Number(b.median_first_answer_s))) {
    rest -= day.answered;
    if (rest <= 0) return day.median_first_answer_s;
  }
  return null;
}

// Made once, as making a format takes far longer than using it, and the charts word hundreds of bars.
const plain = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
const DAY_FORMAT = new Intl.DateTimeFormat([], { day: "numeric", month: "short", timeZone: "UTC" });

export const MEASURES: Measure[] = [
  { title: "Questions", meaning: "asked", of: (days) => total(days, "questions"), format: plain },
  {
    title: "Share answered",
    meaning: "got an answer",
    of: (days) => ratio(total(days, "answered"), total(days, "questions")),
    format: percent,
    top: 1,
  },
  { title: "Time to first answer", meaning: "median on a typical day", of: typicalWait, format: seconds },
  {
    title: "Interruptions",
    meaning: "for each answered question",
    of: (days) => ratio(total(days, "invitations"), total(days, "answered")),
    format: plain,
  },
];

/** A round number at or above the largest value, whose half is round too. */
export function chartTop(values: (number | null)[]): number {
  const largest = Math.max(2, ...values.map(Number));
  const magnitude = 10 ** Math.floor(Math.log10(largest));
  return ([1, 2, 4, 6, 8].find((step) => step * magnitude >= largest) ?? 10) * magnitude;
}

export const dayName = (day: string) => DAY_FORMAT.format(new Date(day));
