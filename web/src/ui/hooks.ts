import { useEffect, useRef, useState } from "preact/hooks";
import { isPassing } from "../api/http";
import { sayError } from "../state/toast";

export interface Loaded<T> {
  /** The latest value, which stays while the next one loads. */
  value?: T;
  error?: unknown;
  loading: boolean;
  reload(): void;
}

interface Timing {
  /** Waits this long first, so that typing does not send a request a letter. */
  delayMs?: number;
  everyMs?: number;
}

// Between keys a typist takes about 150 ms.
export const TYPING = { delayMs: 250 };
// Slow enough for a crowd of phones, quick enough to see others agree.
export const POLLING = { everyMs: 10_000 };
const RETRY_MS = 5_000;

/** Loads whenever `keys` change, ignores replies that come too late, and tries again after a passing failure. */
export function useLoad<T>(load: () => Promise<T> | T, keys: unknown[], { delayMs, everyMs }: Timing = {}): Loaded<T> {
  const [round, setRound] = useState(0);
  const key = JSON.stringify([round, keys]);
  const [state, setState] = useState<{ key?: string; value?: T; error?: unknown }>({});
  useEffect(() => {
    let wanted = true;
    let timer = setTimeout(run, delayMs);
    async function run(again = false) {
      let againMs = everyMs;
      try {
        // Polling pauses in a tab that nobody looks at.
        if (again && document.hidden) againMs = RETRY_MS;
        else {
          const value = await load();
          if (wanted) setState({ key, value });
        }
      } catch (error) {
        if (wanted) setState((old) => ({ key, error, value: old.key === key ? old.value : undefined }));
        againMs = isPassing(error) ? RETRY_MS : undefined;
      }
      if (wanted && againMs) timer = setTimeout(run, againMs, true);
    }
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  const loading = state.key !== key;
  return {
    value: state.value,
    error: loading ? undefined : state.error,
    loading,
    reload: () => setRound((n) => n + 1),
  };
}

/** Runs what a person asked for, one at a time, and shows why if it fails. */
export function useAction(onError: (error: unknown) => void = sayError) {
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  async function run(action: () => unknown): Promise<void> {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      await action();
    } catch (error) {
      onError(error);
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  return [run, busy] as const;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title ? `${title} – CloseUp` : "CloseUp";
  }, [title]);
}

/** Handles a form in the page instead of sending it. */
export const submit = (handle: () => unknown) => (event: Event) => {
  event.preventDefault();
  handle();
};

/** For what takes the place of the button just pressed, which would leave a keyboard or screen reader nowhere. */
export function useStrayFocus(wanted = true) {
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (wanted && document.activeElement === document.body) element.current?.focus({ preventScroll: true });
  }, []);
  return element;
}

/** State kept with the page's entry in the history, so that reloading or coming back finds it as it was left. */
export function useKept<T>(name: string) {
  const [value, setValue] = useState<T | undefined>(history.state?.[name]);
  function keep(next: T | undefined) {
    history.replaceState({ ...history.state, [name]: next }, "");
    setValue(next);
  }
  return [value, keep] as const;
}
