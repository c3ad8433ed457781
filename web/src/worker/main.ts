/** The service worker: the app without a signal, notifications, and answers sent from them. */
import { OUTBOX, sendUnsent, unsentAnswers } from "../api/outbox";
import { dropOldFiles, keepFiles, respond } from "./files";
import { notify, onClick } from "./notifications";

declare const self: ServiceWorkerGlobalScope;

self.addEventListener("install", (event) => event.waitUntil(keepFiles().then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(dropOldFiles().then(() => self.clients.claim())));
self.addEventListener("fetch", respond);
self.addEventListener("push", (event) => event.waitUntil(notify(event.data)));
self.addEventListener("notificationclick", (event) => event.waitUntil(onClick(event)));
self.addEventListener("sync", (event) => (event as ExtendableEvent).waitUntil(emptyOutbox()));

async function emptyOutbox(): Promise<void> {
  await sendUnsent();
  // Failing is what makes the browser try again later.
  if ((await unsentAnswers()).length) throw new Error(`The ${OUTBOX} is not empty yet.`);
}
