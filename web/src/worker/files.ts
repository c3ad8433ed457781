/** The pages' own files, kept for when there is no signal. Nothing from the API is ever cached. */

declare const ASSETS: string[];

const CACHE = "pages";
const KEPT = ["/", "/app", "/icon.svg", ...ASSETS];
// How long a page may take before the kept copy is shown: a weak signal hangs rather than fails.
const PATIENCE_MS = 3_000;

export async function keepFiles(): Promise<void> {
  await (await caches.open(CACHE)).addAll(KEPT);
}

export async function dropOldFiles(): Promise<void> {
  const cache = await caches.open(CACHE);
  const old = (await cache.keys()).filter(({ url }) => !KEPT.includes(new URL(url).pathname));
  await Promise.all(old.map((request) => cache.delete(request)));
}

const kept = (path: string) => caches.match(path, { ignoreVary: true });

export function respond(event: FetchEvent): void {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== location.origin) return;
  if (event.request.mode === "navigate") {
    if (/^\/(app|at)(\/|$)/.test(pathname)) event.respondWith(freshOrKept(event.request, "/app"));
    else if (/^\/(q\/|$)/.test(pathname)) event.respondWith(freshOrKept(event.request, "/"));
  } else if (KEPT.includes(pathname)) {
    event.respondWith(kept(pathname).then((copy) => copy ?? fetch(event.request)));
  }
}

async function freshOrKept(request: Request, page: string): Promise<Response> {
  const fresh = fetch(request);
  const tooLate = new Promise<void>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const reply = await Promise.race([fresh, tooLate]).catch(() => {});
  return reply && reply.status < 500 ? reply : ((await kept(page)) ?? fresh);
}
