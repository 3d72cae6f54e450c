import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  /** Only ever a field named `html`, which the server has rendered. */
  html: string;
  class: string;
  /** Called each time that the HTML is put in. May return a function to call before it goes. */
  onShown?(element: HTMLElement): (() => void) | undefined;
}

function markMissing(media: HTMLElement): void {
  const textContent = media.getAttribute("alt") ?? media.getAttribute("aria-label");
  media.replaceWith(
    Object.assign(document.createElement("span"), { className: "chip deleted", textContent }),
  );
}

/** The server's HTML. A card that the reader has opened stays open when the HTML is replaced. */
export function Rendered({ html, class: className, onShown }: Props) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const wasOpen = Array.from(element.querySelectorAll("details"), (card) => card.open);
    element.innerHTML = html;
    element.querySelectorAll("details").forEach((card, index) => {
      card.open = wasOpen[index] ?? card.open;
    });
    // What scrolls sideways must be within a keyboard's reach.
    for (const wide of element.querySelectorAll<HTMLElement>("pre, .table")) wide.tabIndex = 0;
    for (const media of element.querySelectorAll<HTMLElement>("img, video"))
      media.onerror = () => markMissing(media);
    return onShown?.(element);
  }, [html]);
  return <div ref={box} class={`rendered ${className}`} />;
}
