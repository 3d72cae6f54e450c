import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { roomForTwoPanes } from "../browser/media";
import { goUp, LIST_PATH } from "../browser/route";
import { Banners } from "./Banners";
import { Button } from "./Button";

interface Props {
  up: string;
  title: string;
  subtitle?: ComponentChildren;
  children?: ComponentChildren;
  /** Comes before the banners, which would move it as they come and go. */
  tabs?: ComponentChildren;
}

export function PageHeader({ up, title, subtitle, children, tabs }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  // The link that led here has gone, and a screen reader would be left nowhere.
  useEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);
  const besideList = roomForTwoPanes.value && up === LIST_PATH;
  return (
    <>
      <header class="page-header">
        {!besideList && <Button icon="back" label="Back" action={() => goUp(up)} />}
        <div class="titles">
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {subtitle && <p>{subtitle}</p>}
        </div>
        {children}
      </header>
      {tabs}
      {!roomForTwoPanes.value && <Banners />}
    </>
  );
}
