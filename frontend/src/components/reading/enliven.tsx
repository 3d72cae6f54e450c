// Gives the server's HTML for an item what takes a script: copy buttons, diagrams and subagents' runs.
import { render, type VNode } from "preact";
import { copy } from "../../stores/clipboard";
import { later } from "../later";

const Diagram = later((parts) => parts.Diagram);
const Run = later((parts) => parts.Run);

/** Returns a function that takes down what it has put up. */
export function enliven(item: HTMLElement): () => void {
  const mounts: HTMLElement[] = [];
  function mount(part: VNode | null, at: HTMLElement) {
    mounts.push(at);
    render(part, at);
  }

  if (item.matches(".assistant") && !item.querySelector(".more")) {
    // biome-ignore lint/performance/useDomNodeTextContent: only innerText keeps paragraphs and cells apart
    item.append(copyButton("Copy the reply", () => item.innerText.trim()));
  }
  for (const code of item.querySelectorAll<HTMLElement>("pre.code, pre.output")) {
    // Part of a command must not pass for the whole.
    if (code.nextElementSibling?.matches(".more, .cut")) continue;
    const source = () => code.textContent.replace(/\n$/, "");
    const frame = Object.assign(document.createElement("div"), { className: "copyable" });
    code.replaceWith(frame);
    frame.append(code, copyButton("Copy", source));
    if (code.dataset.language === "mermaid") {
      mount(<Diagram source={source()} />, frame.appendChild(document.createElement("div")));
    }
  }
  for (const image of item.querySelectorAll("img")) image.onclick = () => image.classList.toggle("large");
  for (const run of item.querySelectorAll<HTMLElement>("details .run")) {
    const card = run.closest("details") as HTMLDetailsElement;
    card.ontoggle = () => mount(card.open ? <Run id={run.dataset.conversation ?? ""} /> : null, run);
  }

  return () => {
    for (const at of mounts) render(null, at);
  };
}

function copyButton(title: string, text: () => string): HTMLElement {
  const button = Object.assign(document.createElement("button"), { className: "copy", title });
  button.setAttribute("aria-label", title);
  button.onclick = () => copy(text());
  return button;
}
