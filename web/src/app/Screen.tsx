import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Link } from "../ui/controls";
import { useTitle } from "../ui/hooks";
import { Icon } from "../ui/Icon";

interface Props {
  title: string;
  back?: string;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Screen({ title, back, action, children }: Props) {
  useTitle(title);
  const heading = useRef<HTMLHeadingElement>(null);
  // A screen reader then says where the person has arrived.
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <main class="screen stack">
      <div class="actions nowrap">
        {back && (
          <Link class="button quiet round back" to={back}>
            <Icon name="back" />
            <span class="unseen">Back</span>
          </Link>
        )}
        <h1 ref={heading} class="gap" tabIndex={-1}>
          {title}
        </h1>
        {action}
      </div>
      {children}
    </main>
  );
}
