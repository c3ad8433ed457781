/** Reports, the log and join links, in words. */
import type { Schemas } from "../api/types";
import { count, joined } from "./words";

export const COMPLAINTS: Record<Schemas["Case"]["reasons"][number], string> = {
  abuse: "Abusive",
  spam: "Spam",
  privacy: "About a person or a home",
  false: "Untrue",
  other: "Something else",
};

const DONE = { hide: "Hid", restore: "Approved", ban: "Banned the author of", unban: "Lifted a ban" };
const POSTS = { question: "a question", answer: "an answer", note: "a note" };

export const logWords = ({ action, kind, automatic }: Schemas["LogEntry"]) =>
  [DONE[action], action !== "unban" && (kind ? POSTS[kind] : "a post"), automatic && "automatically"]
    .filter(Boolean)
    .join(" ");

export const dateName = (time: string) => new Date(time).toLocaleDateString([], { dateStyle: "medium" });

export const linkWords = ({ uses, most_uses, expires_at }: Schemas["JoinLink"], now: number) =>
  joined(
    most_uses ? `${uses.toLocaleString("en")} of ${count(most_uses, "use")}` : count(uses, "use"),
    expires_at && (Date.parse(expires_at) > now ? `until ${dateName(expires_at)}` : "expired"),
  );
