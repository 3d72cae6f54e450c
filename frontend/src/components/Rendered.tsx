import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  /** Only ever a field named `html`, which the server has rendered. */
  html: string;
  class: string;
  onMore?(): void;
}

/** The server's HTML. A card that the reader has opened stays open when the HTML is replaced. */
export function Rendered({ html, class: className, onMore }: Props) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const wasOpen = Array.from(element.querySelectorAll("details"), (card) => card.open);
    element.innerHTML = html;
    element.querySelectorAll("details").forEach((card, index) => {
      card.open = wasOpen[index] ?? card.open;
    });
    for (const more of element.querySelectorAll<HTMLElement>("button.more")) more.onclick = () => onMore?.();
  }, [html]);
  return <div ref={box} class={`rendered ${className}`} />;
}
