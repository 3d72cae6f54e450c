// Loads the parts that a glance at a session does not need, the first time that one is wanted.
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { online } from "../connection/link";
import { Button } from "./Button";
import { Callout } from "./Notices";

type Parts = typeof import("./parts");

const parts = signal<Parts | null>(null);
const failed = signal(false);

export function loadParts(): void {
  if (parts.peek()) return;
  import("./parts").then(
    (loaded) => (parts.value = loaded),
    // The connection is down, or the server has been upgraded and no longer has this app's files.
    () => (failed.value = true),
  );
}

export function later<Props extends object>(pick: (parts: Parts) => ComponentType<Props>) {
  return function Later(props: Props) {
    useLayoutEffect(loadParts, [online.value]);

    const Part = parts.value && pick(parts.value);
    if (Part) return <Part {...props} />;
    return failed.value ? (
      <Callout text="This part of the app could not be loaded.">
        <Button action={() => location.reload()}>Reload</Button>
      </Callout>
    ) : null;
  };
}
