/** Getting onto the Home Screen, and staying the same person there. */
import { signal } from "@preact/signals";
import { claim, storedToken } from "../api/identity";
import { api } from "../api/routes";
import { isInstalled, isIphone } from "../state/platform";
import { takeFromFragment } from "../state/router";

/** Chromium's offer to install, kept until the person asks for it. */
export const installOffer = signal<{ prompt(): Promise<unknown> } | null>(null);

export async function prepareInstalling(): Promise<void> {
  // The iPhone's manifest has no start_url, so its Home Screen app opens the address that it was added from.
  const href = isIphone ? "/iphone.webmanifest" : "/app.webmanifest";
  document.head.append(Object.assign(document.createElement("link"), { rel: "manifest", href }));
  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault();
    installOffer.value = event as Event & { prompt(): Promise<unknown> };
  });

  // Only a new Home Screen app takes the code. A link opened in a browser must not make its reader someone else.
  const code = isInstalled && takeFromFragment("handover");
  // Where the code has lapsed, the welcome screen takes a fresh one.
  if (code && !(await storedToken())) await claim(code).catch(() => {});
}

/** Loads the guide afresh: Safari adds the address that a page was loaded from. */
export async function openGuide(): Promise<void> {
  location.assign(`/app/install#handover=${(await api.handover()).code}`);
}
