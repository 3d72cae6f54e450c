import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { roomForTwoPanes } from "../browser/media";
import { goUp, LIST_PATH, route } from "../browser/route";
import { hostOf } from "../connection/hosts";
import { Banners } from "./Banners";
import { Button } from "./Button";
import { Absence, Machine } from "./Machine";

interface Props {
  up: string;
  title: string;
  subtitle?: ComponentChildren;
  /** The machine that the page is about. By default, that of the id in the address, if there is one. */
  host?: string | null;
  children?: ComponentChildren;
  /** Comes before the banners, which would move it as they come and go. */
  tabs?: ComponentChildren;
}

export function PageHeader({ up, title, subtitle, host: given, children, tabs }: Props) {
  const { id } = route.value;
  const host = id ? hostOf(id) : given;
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
          <p>
            {host !== undefined && <Machine host={host} />}
            {subtitle && <span>{subtitle}</span>}
          </p>
        </div>
        {children}
      </header>
      {tabs}
      {!roomForTwoPanes.value && <Banners />}
      {host && <Absence host={host} />}
    </>
  );
}
