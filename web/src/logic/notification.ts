/** What a push message shows. */
import { answerPath, questionPath } from "./links";

interface Push {
  kind: "invitation" | "answer";
  question_id: string;
  title: string;
  body: string;
  choices: string[];
}

function read(payload: string): Partial<Push> {
  try {
    return JSON.parse(payload) ?? {};
  } catch {
    return {};
  }
}

/** Even a message that cannot be read shows something: iPhones end a subscription after a few silent ones. */
export function notificationFor(payload: string, maxActions: number) {
  const { kind, question_id: id, title = "CloseUp", body = "Something new is waiting.", choices = [] } = read(payload);
  // Offering only some of the choices would tilt the answers towards them.
  const buttons = kind === "invitation" && choices.length <= maxActions ? choices : [];
  return {
    title,
    options: {
      body,
      tag: id,
      icon: "/icon-192.png",
      badge: "/badge.png",
      data: { id, path: id ? (kind === "answer" ? questionPath : answerPath)(id) : "/app" },
      actions: buttons.map((choice, index) => ({ action: String(index), title: choice })),
    },
  };
}
