import { signal } from "@preact/signals";
import { messageOf } from "../api/http";

// Long enough to read two lines twice.
const SHOWN_MS = 6_000;

export const toast = signal("");
let timer: number | undefined;

export function say(message: string): void {
  toast.value = message;
  clearTimeout(timer);
  timer = setTimeout(() => {
    toast.value = "";
  }, SHOWN_MS);
}

export const sayError = (error: unknown) => say(messageOf(error));
