import { useEffect, useRef, useState } from "preact/hooks";

/**
 * The first `step` of a list, and as many again whenever the reader nears the last of them: laying out a
 * thousand rows takes a phone seconds. The ref goes on the element that they are drawn in, last.
 */
export function useGradually<Item>(items: Item[], step = 24) {
  const parent = useRef<HTMLDivElement & HTMLUListElement>(null);
  const [count, setCount] = useState(step);
  const shown = items.slice(0, count);
  // After every render, since a list that is sorted anew has another last row.
  useEffect(() => {
    const last = parent.current?.lastElementChild;
    if (!last || items.length <= count) return;
    const nearing = new IntersectionObserver(
      (looks) => looks.some((look) => look.isIntersecting) && setCount(count + step),
      // Whatever is above counts too, in case the reader has jumped past it.
      { root: last.closest(".scroll"), rootMargin: "100000px 0px 150%" },
    );
    nearing.observe(last);
    return () => nearing.disconnect();
  });
  return [shown, parent] as const;
}
