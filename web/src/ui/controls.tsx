/** Buttons, links and switches. */
import type { ComponentChildren, ComponentProps } from "preact";
import { go } from "../state/router";
import { useAction } from "./hooks";
import { Icon, type IconName } from "./Icon";

interface ButtonProps extends Omit<ComponentProps<"button">, "onClick"> {
  look?: "primary" | "quiet" | "danger" | "choice" | "chip";
  icon?: IconName;
  /** May be slow and may fail: the button shows that it is busy, and says what went wrong. */
  action?: () => unknown;
}

export function Button({ look, icon, action, children, ...rest }: ButtonProps) {
  const [run, busy] = useAction();
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      aria-busy={busy}
      onClick={action && (() => run(action))}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: IconName; label: string }) {
  return <Button class="button quiet round" aria-label={label} title={label} {...rest} />;
}

/** A link to another screen of the same page. */
export function Link({
  to,
  ...rest
}: {
  to: string;
  children: ComponentChildren;
  class?: string;
  "aria-current"?: "page";
}) {
  function follow(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  }
  return <a href={to} onClick={follow} {...rest} />;
}

interface SwitchProps {
  label: string;
  hint?: string | null;
  on: boolean;
  onChange(on: boolean): unknown;
}

export function Switch({ label, hint, on, onChange }: SwitchProps) {
  const [run, busy] = useAction();
  return (
    <button
      type="button"
      role="switch"
      class="row switch"
      aria-checked={on}
      aria-busy={busy}
      onClick={() => run(() => onChange(!on))}
    >
      <Caption title={label} hint={hint} />
      <span class="track" />
    </button>
  );
}

export const Caption = ({ title, hint }: { title: string; hint?: string | null }) => (
  <span class="caption">
    <span dir="auto">{title}</span> {hint && <small>{hint}</small>}
  </span>
);

interface OnwardProps {
  to: string;
  title: string;
  hint: string;
  /** With an icon, it stands as a card of its own. */
  icon?: IconName;
}

/** A row that leads to another screen. */
export const Onward = ({ to, title, hint, icon }: OnwardProps) => (
  <Link class={icon ? "card row" : "row"} to={to}>
    {icon && <Icon name={icon} />}
    <Caption title={title} hint={hint} />
    <Icon name="next" />
  </Link>
);

interface SelectProps {
  label: string;
  value: number;
  /** The value is offered too, where it is not one of these. */
  options: number[];
  name(option: number): string;
  onChange(value: number): void;
}

export const Select = ({ label, value, options, name, onChange }: SelectProps) => (
  <label class="select">
    <span>{label}</span>
    <select value={value} onChange={(event) => onChange(Number(event.currentTarget.value))}>
      {[...new Set([...options, value])]
        .sort((a, b) => a - b)
        .map((option) => (
          <option key={option} value={option}>
            {name(option)}
          </option>
        ))}
    </select>
  </label>
);
