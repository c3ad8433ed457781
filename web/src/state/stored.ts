/** What this browser remembers. */
import { batch, effect, type Signal, signal } from "@preact/signals";

// As many questions as the server lists for one device.
const IDS_KEPT = 50;

const resets: (() => void)[] = [];

/** Storage may be blocked or full. Searching works all the same, and is only not remembered. */
function tolerantly<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** A signal that outlives the page and is the same in every tab. */
export function stored<T>(name: string, initial: T): Signal<T> {
  const key = `closeup.${name}`;
  const read = (): T => tolerantly(() => JSON.parse(localStorage.getItem(key) ?? "null")) ?? initial;
  const value = signal(read());
  effect(() => {
    const text = JSON.stringify(value.value);
    tolerantly(() =>
      text === JSON.stringify(initial) ? localStorage.removeItem(key) : localStorage.setItem(key, text),
    );
  });
  addEventListener("storage", (event) => {
    // A null key means that everything was cleared.
    if (event.key === key || event.key === null) value.value = read();
  });
  return value;
}

/** The same for what belongs to this browser's identity, and goes when that does. */
export function personal<T>(name: string, initial: T): Signal<T> {
  const value = stored(name, initial);
  resets.push(() => {
    value.value = initial;
  });
  return value;
}

export const forgetPerson = () =>
  batch(() => {
    for (const reset of resets) reset();
  });

/** A stored list of ids with this one first, which cannot grow without end. */
export const remembered = (ids: string[], id: string) => [...new Set([id, ...ids])].slice(0, IDS_KEPT);
