import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { draw, type Picture } from "../../browser/mermaid";
import { dark } from "../../browser/theme";
import { Button } from "../Button";

/** Follows a diagram's source, which the style sheet hides for as long as there is a figure. */
export function Diagram({ source }: { source: string }) {
  const picture = useSignal<Picture | "failed" | null>(null);
  const asSource = useSignal(false);
  const large = useSignal(false);
  useEffect(() => {
    draw(source, dark.value).then(
      (drawn) => (picture.value = drawn),
      () => (picture.value = "failed"),
    );
  }, [source, dark.value]);

  if (!picture.value) return null;
  if (picture.value === "failed") return <p class="hint">This diagram could not be drawn.</p>;
  return (
    <>
      {!asSource.value && (
        <figure class={large.value ? "diagram large" : "diagram"}>
          <Button
            aria-pressed={large.value}
            label="Diagram at full size"
            action={() => (large.value = !large.value)}
          >
            <img alt="Diagram" {...picture.value} />
          </Button>
        </figure>
      )}
      <Button class="more" action={() => (asSource.value = !asSource.value)}>
        {asSource.value ? "Show the diagram" : "Show the source"}
      </Button>
    </>
  );
}
