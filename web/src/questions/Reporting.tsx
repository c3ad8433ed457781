/** Reporting a post, and blocking whoever wrote it. */
import { api } from "../api/routes";
import type { Schemas } from "../api/types";
import { COMPLAINTS } from "../logic/moderation";
import { hide, type Post, reporting } from "../state/community";
import { say } from "../state/toast";
import { Button, Caption, IconButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Note } from "../ui/notices";

function show(post: Post | null): void {
  reporting.value = post;
}

export const ReportButton = (post: Post) => (
  <IconButton icon="flag" label={`Report this ${post.kind}`} action={() => show(post)} />
);

export const HiddenNote = () => <Note icon="flag">You have hidden this question.</Note>;

/** One for the whole page, as the post that it is about disappears. */
export function Reporting() {
  if (!reporting.value) return null;
  const { kind, id, text } = reporting.value;
  async function finish(sending: Promise<unknown>, message: string) {
    await sending;
    show(null);
    say(message);
    await hide(id);
  }
  const report = (reason: Schemas["Report"]["reason"]) =>
    finish(api.complain({ kind, id, reason }), "Reported, and hidden from you.");
  return (
    <Dialog title={`Report this ${kind}`} onClose={() => show(null)}>
      <blockquote dir="auto">{text}</blockquote>
      <fieldset>
        <legend>What is wrong with it? Its author is not told who reported it.</legend>
        <div class="actions">
          {Object.entries(COMPLAINTS).map(([reason, name]) => (
            <Button key={reason} action={() => report(reason as keyof typeof COMPLAINTS)}>
              {name}
            </Button>
          ))}
        </div>
      </fieldset>
      <div class="spread foot">
        <Caption title="Or block its author" hint="Their questions and words stop coming to you." />
        <Button look="danger" action={() => finish(api.block({ kind, id }), "Blocked. Settings can undo this.")}>
          Block
        </Button>
      </div>
    </Dialog>
  );
}
