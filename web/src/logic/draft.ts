/** A question being written: what a person changed stays, and the rest follows the text and the place. */
import type { NewQuestion, Place, Point } from "../api/types";

export const MAX_CHOICES = 5;
export const LIVES_MINUTES = [10, 30, 60, 120, 240, 720, 1440];

/** Where a question is about: a place, a point, or a point within a very large place. */
export type Target = { place: Place; point?: Point } | { place?: undefined; point: Point };

interface Form {
  choices: string[];
  ttl_minutes: number;
}

export interface Draft extends Form {
  text: string;
  /** The parts that the person set, which suggestions then leave alone. */
  own: Partial<Record<keyof Form | "text", true>>;
}

export const BLANK: Draft = { text: "", choices: [], ttl_minutes: 60, own: {} };

// A function, so that a `$` in the name is not read as a replacement pattern.
export const fill = (template: string, name: string) => template.replaceAll("<POI>", () => name);

export function edited(draft: Draft, change: Partial<Omit<Draft, "own">>): Draft {
  const own = Object.fromEntries(Object.keys(change).map((part) => [part, true]));
  return { ...draft, ...change, own: { ...draft.own, ...own } };
}

export const withForm = (draft: Draft, form: Form): Draft => ({
  ...draft,
  choices: draft.own.choices ? draft.choices : form.choices,
  ttl_minutes: draft.own.ttl_minutes ? draft.ttl_minutes : form.ttl_minutes,
});

export const withSuggestion = (draft: Draft, suggestion: Form & { text: string }): Draft =>
  draft.own.text ? draft : { ...withForm(draft, suggestion), text: suggestion.text };

/** The same question about another place, keeping the person's own wording around the name. */
export function renamed(draft: Draft, from: string | null | undefined, to: string): Draft {
  const at = from ? draft.text.lastIndexOf(from) : -1;
  return from && at >= 0
    ? { ...draft, text: draft.text.slice(0, at) + to + draft.text.slice(at + from.length) }
    : draft;
}

export const filled = (choices: string[]) => choices.map((choice) => choice.trim()).filter(Boolean);

/** What stops this from being asked, in words for the person. */
export function faultOf(draft: Draft, target: Target | null): string | null {
  const choices = filled(draft.choices).map((choice) => choice.toLowerCase());
  if (!draft.text.trim()) return "Write the question first.";
  if (!target) return "Pick a place, or drop a pin on the map.";
  if (choices.length === 1) return "Give two to five choices, or none for a written answer.";
  if (new Set(choices).size < choices.length) return "Two choices are the same. Change or remove one.";
  return null;
}

/** `formFits` is false while the choices shown still belong to an earlier text; the server then works them out. */
export function requestFor(draft: Draft, { place, point }: Target, formFits: boolean): NewQuestion {
  return {
    text: draft.text.trim(),
    place_id: place?.id,
    lat: point?.lat,
    lon: point?.lon,
    choices: formFits || draft.own.choices ? filled(draft.choices) : undefined,
    ttl_minutes: draft.ttl_minutes,
  };
}
