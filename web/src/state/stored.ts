import { effect, type Signal, signal } from "@preact/signals";

/** A signal that outlives the page and is the same in every tab. */
export function stored<T>(name: string, initial: T): Signal<T> {
  const key = `closeup.${name}`;
  const read = (): T => JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
  const value = signal(read());
  effect(() => {
    const text = JSON.stringify(value.value);
    if (text === JSON.stringify(initial)) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
  });
  addEventListener("storage", (event) => {
    // A null key means that everything was cleared.
    if (event.key === key || event.key === null) value.value = read();
  });
  return value;
}

// As many questions as the server lists for one device.
const IDS_KEPT = 50;

/** A stored list of ids with this one first, which cannot grow without end. */
export const remembered = (ids: string[], id: string) => [...new Set([id, ...ids])].slice(0, IDS_KEPT);
