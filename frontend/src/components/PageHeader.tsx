import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { goUp } from "../browser/route";
import { Button } from "./Button";
import { ConnectionNotice } from "./Notices";

interface Props {
  up: string;
  title: string;
  subtitle: ComponentChildren;
  children?: ComponentChildren;
}

export function PageHeader({ up, title, subtitle, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  // The link that led here has gone, and a screen reader would be left nowhere.
  useEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);
  return (
    <>
      <header class="page-header">
        <Button icon="back" label="Back" action={() => goUp(up)} />
        <div class="titles">
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          <p>{subtitle}</p>
        </div>
        {children}
      </header>
      <ConnectionNotice />
    </>
  );
}
