/** Handing a person a link, a piece of text or a file. */
import { say } from "../state/toast";

export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    say(`${what} copied.`);
  } catch {
    // Plain HTTP has no clipboard, and a person may have refused it.
    prompt(`Copy this ${what.toLowerCase()}:`, text);
  }
}

export async function share(title: string, url: string): Promise<void> {
  if (!("share" in navigator && matchMedia("(pointer: coarse)").matches)) return copy(url, "Link");
  // Closing the share sheet rejects, and is no error.
  await navigator.share({ title, url }).catch(() => {});
}

// Safari reads the file only once the person has agreed to the download.
const FILE_KEPT_MS = 60_000;

export function download(name: string, type: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
}
