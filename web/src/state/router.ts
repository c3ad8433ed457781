/** Moving between the screens of one page without loading it again. */
import { signal } from "@preact/signals";
import { decoded } from "../logic/links";

export const address = signal(new URL(location.href));

addEventListener("popstate", () => {
  address.value = new URL(location.href);
});

export function go(path: string): void {
  if (path !== location.pathname + location.search) history.pushState(null, "", path);
  address.value = new URL(location.href);
  scrollTo(0, 0);
}

/** Takes a secret out of the address, so that it is neither seen, bookmarked nor shared. */
export function takeFromFragment(name: string): string | null {
  const value = new RegExp(`^#${name}=(.+)`).exec(location.hash)?.[1];
  if (!value) return null;
  history.replaceState(null, "", location.pathname + location.search);
  // Not URLSearchParams, which would turn a base64 token's plus signs into spaces.
  return decoded(value) ?? value;
}
