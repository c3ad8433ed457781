/** Showing a push, and acting on a tap. */
import { sendInBackground, sendOrKeep } from "../api/outbox";
import { notificationFor } from "../logic/notification";

declare const self: ServiceWorkerGlobalScope;

export function notify(data: PushMessageData | null): Promise<void> {
  // Safari has no buttons, and no `maxActions`.
  const { maxActions = 0 } = Notification as { maxActions?: number };
  const { title, options } = notificationFor(data?.text() ?? "", maxActions);
  return self.registration.showNotification(title, options);
}

export async function onClick({ notification, action }: NotificationEvent): Promise<void> {
  notification.close();
  const { id, path } = notification.data;
  if (!action) return open(path);
  try {
    if (!(await sendOrKeep(id, { choice: Number(action) }))) await sendInBackground(self.registration);
  } catch {
    // The question's page says why the answer was refused.
    await open(path);
  }
}

async function open(path: string): Promise<void> {
  const [shown] = await self.clients.matchAll({ type: "window" });
  if (!shown) return void (await self.clients.openWindow(path));
  await Promise.allSettled([shown.focus(), shown.navigate(path)]);
}
