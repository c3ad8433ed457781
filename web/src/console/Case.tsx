import { useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { COMPLAINTS } from "../logic/moderation";
import { age, categoryName, count, joined } from "../logic/words";
import { now } from "../state/clock";
import { Button } from "../ui/controls";
import { Confirm } from "../ui/Dialog";
import { admin } from "./admin";

const LONGEST_REASON = 300;

/** One post in the queue, and what can be done about it. */
export function Case({ post, onDecided }: { post: Schemas["Case"]; onDecided(): void }) {
  const [reason, setReason] = useState("");
  const [banning, setBanning] = useState(false);
  const decide = (action: Schemas["Decision"]["action"]) => admin.decide(post.id, { action, reason }).then(onDecided);
  return (
    <article class="card stack tight case" aria-label={post.text}>
      <div class="spread">
        <p class={`stage ${post.hidden ? "" : "waiting"}`}>
          {joined(categoryName(post.kind), post.hidden ? "hidden" : "visible")}
        </p>
        <small>{age(post.created_at, now())}</small>
      </div>
      <h3 dir="auto">{post.text}</h3>
      <p class="muted" dir="auto">
        {post.context}
      </p>
      <small>{joined(count(post.reports, "report"), ...post.reasons.map((each) => COMPLAINTS[each]))}</small>
      <div class="actions">
        <input
          class="field"
          aria-label="Reason, for the log"
          placeholder="Reason, for the log"
          maxLength={LONGEST_REASON}
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
        />
        {(post.hidden || !post.reviewed) && (
          <Button action={() => decide("restore")}>{post.hidden ? "Restore" : "Keep"}</Button>
        )}
        {!(post.hidden && post.reviewed) && (
          <Button action={() => decide("hide")}>{post.hidden ? "Leave hidden" : "Hide"}</Button>
        )}
        {post.can_ban && (
          <Button look="danger" action={() => setBanning(true)}>
            Ban
          </Button>
        )}
      </div>
      {banning && (
        <Confirm title="Ban its author?" verb="Ban" action={() => decide("ban")} onClose={() => setBanning(false)}>
          Their device can no longer post or be asked, and all their recent posts are hidden.
        </Confirm>
      )}
    </article>
  );
}
