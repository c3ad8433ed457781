/** The ways in which a page says something about itself. */
import type { ComponentChildren } from "preact";
import { messageOf } from "../api/http";
import { status } from "../state/status";
import { toast } from "../state/toast";
import { Icon, type IconName } from "./Icon";

export const Brand = () => (
  <span class="brand">
    <img src="/icon.svg" alt="" width="28" height="28" />
    <span>CloseUp</span>
  </span>
);

export const DemoBanner = () =>
  status.value?.demo ? (
    <aside class="banner" aria-label="Demo">
      <strong>Demo.</strong> The answers here are simulated.
    </aside>
  ) : null;

export const Toast = () => (
  <div class="toast" role="status">
    {toast.value && <p>{toast.value}</p>}
  </div>
);

export const Fault = ({ error }: { error: unknown }) =>
  error ? (
    <p class="note fault" role="alert">
      <Icon name="info" />
      {messageOf(error)}
    </p>
  ) : null;

export const Note = ({ icon = "info", children }: { icon?: IconName; children: ComponentChildren }) => (
  <p class="note">
    <Icon name={icon} />
    <span>{children}</span>
  </p>
);

export const Loading = () => <div class="skeleton" role="progressbar" aria-label="Loading" />;

export const Empty = ({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <span class="emblem">
      <Icon name={icon} />
    </span>
    <h2>{title}</h2>
    {children}
  </div>
);
