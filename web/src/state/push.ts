/** Notifications. Subscribing contacts the browser maker's push service, so it only ever follows a click. */
import { api } from "../api/routes";
import type { Schemas } from "../api/types";
import { needsHomeScreen } from "./platform";
import { status } from "./status";
import { personal, remembered } from "./stored";

export const pushOn = personal("push", false);
/** The questions that "notify me" is on for. */
export const notifiedIds = personal<string[]>("notified", []);

export async function startWorker(): Promise<ServiceWorkerRegistration> {
  await navigator.serviceWorker.register("/sw.js");
  return navigator.serviceWorker.ready;
}

const keyText = (key: ArrayBuffer) =>
  btoa(String.fromCharCode(...new Uint8Array(key)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

async function subscribe(): Promise<void> {
  const key = status.value?.push_key;
  if (!key) throw new Error("This server sends no notifications. Keep this page open instead.");
  const { pushManager } = await startWorker();
  // A subscription is tied to the server's key, which a new installation at the same address does not share.
  const old = await pushManager.getSubscription();
  if (old?.options.applicationServerKey && keyText(old.options.applicationServerKey) !== key) await old.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }).catch(() => {
    throw new Error("This browser could not reach its notification service. Try again, or keep this page open.");
  });
  await api.subscribe(subscription.toJSON() as Schemas["Subscription"]);
}

export async function turnOnPush(): Promise<void> {
  if (needsHomeScreen) throw new Error("An iPhone notifies only apps on its Home Screen. The app's settings show how.");
  if (!("PushManager" in window)) throw new Error("This browser can't notify you here. Keep this page open instead.");
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("Notifications are blocked for this site. Allow them in the browser's settings.");
  }
  await subscribe();
  pushOn.value = true;
}

export async function turnOffPush(): Promise<void> {
  const subscription = await (await startWorker()).pushManager.getSubscription();
  if (subscription) await api.unsubscribe(subscription.endpoint);
  pushOn.value = false;
  notifiedIds.value = [];
  await subscription?.unsubscribe();
}

/** Browsers replace subscriptions without a word, and people withdraw permission in the browser's own settings. */
export async function renewPush(): Promise<void> {
  if (!pushOn.value) return;
  if (Notification.permission === "granted") await subscribe().catch(() => {});
  else pushOn.value = false;
}

export async function setNotify(id: string, notify: boolean): Promise<void> {
  if (notify) await turnOnPush();
  await api.follow(id, notify);
  notifiedIds.value = notify ? remembered(notifiedIds.value, id) : notifiedIds.value.filter((other) => other !== id);
}
