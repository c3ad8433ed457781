/** What the settings screens are made of. */
import type { ComponentChildren } from "preact";
import type { Schemas } from "../../api/types";
import { Caption, IconButton } from "../../ui/controls";

export const Group = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section class="stack tight" aria-label={title}>
    <h2 class="eyebrow">{title}</h2>
    <div class="card rows">{children}</div>
  </section>
);

export const Removable = ({ name = "", hint, remove }: { name?: string; hint?: string; remove(): unknown }) => (
  <div class="row">
    <Caption title={name} hint={hint} />
    <IconButton icon="trash" label={`Remove ${name}`} action={remove} />
  </div>
);

type Hours = Schemas["Hours"];

export function HoursFields({ hours, onChange }: { hours: Hours; onChange(change: Partial<Hours>): void }) {
  const field = (label: string, part: keyof Hours) => (
    <label class="labelled">
      <span>{label}</span>
      <input
        class="field"
        type="time"
        required
        defaultValue={hours[part]}
        onChange={({ currentTarget: { value } }) => value && onChange({ [part]: value })}
      />
    </label>
  );
  return (
    <div class="actions nowrap hours">
      {field("From", "start")}
      {field("Until", "end")}
    </div>
  );
}
