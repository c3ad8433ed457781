/** Addresses, made and checked in one place. */

/** Only web addresses become links: a search provider's result could as well be `javascript:`. */
export function webAddress(text: string): URL | null {
  try {
    const url = new URL(text);
    return ["http:", "https:"].includes(url.protocol) ? url : null;
  } catch {
    return null;
  }
}

export const searchPath = (query: string) => `/?${new URLSearchParams({ q: query })}`;
export const webSearchUrl = (query: string) => `https://duckduckgo.com/?${new URLSearchParams({ q: query })}`;
export const questionPath = (id: string) => `/q/${encodeURIComponent(id)}`;
export const answerPath = (id: string) => `/app${questionPath(id)}`;
export const posterPath = (placeId: string) => `/at/${encodeURIComponent(placeId)}`;
export const joinPath = (code: string) => `/app#join=${code}`;

/** The id of the question that a pasted link leads to, or null. */
export const linkedQuestion = (link: string) => /\/q\/(\w+)/.exec(link)?.[1] ?? null;

/** Part of an address as it was meant, or null if it is empty or broken. */
export function decoded(part = ""): string | null {
  try {
    return decodeURIComponent(part) || null;
  } catch {
    return null;
  }
}

/** The id that follows `prefix` in a path, or null. */
export const idAfter = (prefix: string, path: string) =>
  path.startsWith(prefix) ? decoded(path.slice(prefix.length)) : null;

export const isLoopback = (url: string) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
