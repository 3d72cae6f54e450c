const KEYBOARD_PX = 120;

/** Sizes the app to what the on-screen keyboard leaves: iOS covers the page rather than resizing it. */
export function followViewport(viewport: VisualViewport): void {
  const root = document.documentElement;
  const fit = () => {
    if (viewport.scale > 1.01) return;
    root.style.setProperty("--viewport-height", `${viewport.height}px`);
    root.style.setProperty("--viewport-top", `${viewport.offsetTop}px`);
    root.classList.toggle("keyboard", root.clientHeight - viewport.height > KEYBOARD_PX);
  };
  // WebKit's measurements are right only a frame after the event.
  for (const event of ["resize", "scroll"])
    viewport.addEventListener(event, () => requestAnimationFrame(fit));
}
