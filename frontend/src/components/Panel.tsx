import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";
import { openPanels, Toast } from "./Toast";

interface Props {
  title: string;
  onClose(): void;
  children: ComponentChildren;
  /** Stays in view while the rest scrolls. */
  footer?: ComponentChildren;
}

/** A modal panel of the app's own, as opposed to a sheet, which shows an agent's dialog. */
export function Panel({ title, onClose, children, footer }: Props) {
  const panel = useRef<HTMLDialogElement>(null);
  const close = () => panel.current?.close();
  useLayoutEffect(() => {
    const element = panel.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input[autofocus]")?.focus();
    // A tap on the backdrop is reported as one on the dialog itself.
    element?.addEventListener("click", (event) => event.target === element && close());
    openPanels.value++;
    return () => void openPanels.value--;
  }, []);

  return (
    <dialog ref={panel} class="panel" aria-label={title} onClose={onClose}>
      <header>
        <h2 tabIndex={-1} autofocus>
          {title}
        </h2>
        <Button icon="close" label="Close" action={close} />
      </header>
      <div class="scroll form">{children}</div>
      {footer && <footer>{footer}</footer>}
      <Toast />
    </dialog>
  );
}
