// Draws Mermaid diagrams as pictures: in an img, an SVG runs no script and loads nothing.
import { randomId } from "./random";

declare const MERMAID_URL: string;
declare const mermaid: {
  initialize(config: object): void;
  render(id: string, source: string, stage: Element): Promise<{ svg: string }>;
};

export interface Picture {
  src: string;
  width?: number;
  height?: number;
}

let loading: Promise<unknown> | null = null;

function load(): Promise<unknown> {
  loading ??= new Promise((onload, reject) => {
    function onerror() {
      loading = null;
      reject(new Error("Mermaid could not be loaded."));
    }
    document.head.append(
      Object.assign(document.createElement("script"), { src: MERMAID_URL, onload, onerror }),
    );
  });
  return loading;
}

export async function draw(source: string, dark: boolean): Promise<Picture> {
  await load();
  // The policy blocks Mermaid's own style sheet while it measures text, so the stage sets the same font.
  const stage = Object.assign(document.createElement("div"), { className: "mermaid-stage" });
  document.body.append(stage);
  const fixed = {
    securityLevel: "strict",
    startOnLoad: false,
    suppressErrorRendering: true,
    htmlLabels: false,
    fontFamily: getComputedStyle(stage).fontFamily,
  };
  // A diagram's own front matter cannot change what `secure` names.
  mermaid.initialize({
    ...fixed,
    secure: ["secure", "maxTextSize", "maxEdges", ...Object.keys(fixed)],
    theme: dark ? "dark" : "neutral",
  });
  try {
    const { svg } = await mermaid.render(`diagram-${randomId()}`, source, stage);
    // Mermaid writes it as HTML, whose one entity XML lacks.
    const src = `data:image/svg+xml,${encodeURIComponent(svg.replaceAll("&nbsp;", "\xa0"))}`;
    await Object.assign(new Image(), { src }).decode();
    const [, , width, height] =
      svg
        .match(/viewBox="([^"]+)"/)?.[1]
        ?.split(" ")
        .map(Number) ?? [];
    return { src, width, height };
  } finally {
    stage.remove();
  }
}
