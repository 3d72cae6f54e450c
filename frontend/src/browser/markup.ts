/** The text of the first element in `html` that matches `selector`. Nothing in it is run or loaded. */
export function textIn(html: string, selector: string): string | undefined {
  return new DOMParser().parseFromString(html, "text/html").querySelector(selector)?.textContent ?? undefined;
}
