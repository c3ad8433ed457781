import { keepJoinCode } from "../api/identity";
import { takeFromFragment } from "../state/router";

export async function takeJoinLink(): Promise<void> {
  // Pasting the link into a tab that already shows the app loads nothing.
  addEventListener("hashchange", () => location.hash.startsWith("#join=") && location.reload());
  const code = takeFromFragment("join");
  if (code) await keepJoinCode(code);
}
