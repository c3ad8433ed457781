/** Values for the tests beside this file. */
import type { Answer, Place, Question } from "../api/types";

export const NOON = Date.parse("2030-05-01T12:00:00Z");
export const minutesOn = (minutes: number) => new Date(NOON + minutes * 60_000).toISOString();

export const library: Place = {
  id: "library",
  name: "Harbour Library",
  lat: 1.28,
  lon: 103.84,
  category: "library",
  address: "",
  tags: [],
  extent_m: 50,
};

export const question = (changes: Partial<Question> = {}): Question => ({
  id: "q",
  version: 1,
  state: "open",
  reach: "asking",
  settled: false,
  text: "Is it busy?",
  kind: "yes_no",
  choices: ["Yes", "No"],
  place: library,
  lat: library.lat,
  lon: library.lon,
  created_at: minutesOn(0),
  expires_at: minutesOn(60),
  fresh_until: null,
  answers: [],
  tally: [0, 0],
  verdict: null,
  ...changes,
});

export const answer = (changes: Partial<Answer> = {}): Answer => ({
  id: "a",
  choice: 0,
  text: null,
  created_at: minutesOn(0),
  on_site: true,
  by_venue: false,
  thanks: 0,
  folded: false,
  ...changes,
});

/** The same numbers in [0, 1) on every run. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
