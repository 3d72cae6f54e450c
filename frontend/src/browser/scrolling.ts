// Holds a reader's place in a list that grows at both ends. Safari has no overflow-anchor.

const AT_END_PX = 24;
const NEAR_SCREENS = 2;

interface Listener {
  /** Called after every scroll and every change of size. */
  moved(position: { atEnd: boolean; nearStart: boolean; nearEnd: boolean }): void;
  /** Whether the list stops short of its real end, so that there is nothing to follow. */
  isPartial(): boolean;
}

export class Scroller {
  private following = true;
  private scrollTop = 0;
  private anchor: { element: Element; top: number } | null = null;
  /** An item to bring near the top, once there is enough below it. */
  private sought: Element | null = null;
  private readonly sizes = new ResizeObserver(() => this.settle());

  constructor(
    private readonly frame: HTMLElement,
    private readonly content: HTMLElement,
    private readonly listener: Listener,
  ) {
    frame.onscroll = () => this.settle();
    // A card opens downwards from where it was tapped, even at the end of the list.
    frame.onclick = (event) => {
      if ((event.target as Element).closest("summary, .more, img")) this.following = false;
    };
    this.sizes.observe(frame);
    this.sizes.observe(content);
  }

  stop(): void {
    this.sizes.disconnect();
  }

  toEnd(): void {
    this.following = true;
    this.sought = null;
    this.scrollTop = 0;
    this.settle();
  }

  toItem(item: Element): void {
    this.following = false;
    this.sought = item;
    this.scrollTop = 0;
    this.settle();
  }

  settle(): void {
    const { frame, anchor } = this;
    const gap = () => frame.scrollHeight - frame.clientHeight - frame.scrollTop;
    // Only the reader moves up: content that arrives widens the gap without doing so.
    const movedUp = frame.scrollTop < this.scrollTop && gap() > 1;
    if (movedUp) this.sought = null;
    if (movedUp || this.listener.isPartial()) this.following = false;

    if (this.following) {
      if (gap() > 1) frame.scrollTop = frame.scrollHeight;
    } else if (this.sought) {
      frame.scrollTop = this.topOf(this.sought) - frame.clientHeight / 4;
      if (gap() > 1 || !this.listener.isPartial()) this.sought = null;
    } else if (anchor?.element.isConnected) {
      const shift = this.topOf(anchor.element) - anchor.top;
      if (Math.abs(shift) >= 1) frame.scrollTop += shift;
    }

    const atEnd = gap() <= (frame.scrollTop > this.scrollTop ? AT_END_PX : 1);
    if (atEnd && !this.listener.isPartial()) this.following = true;
    this.scrollTop = frame.scrollTop;
    // By block first: measuring an item in a block that is out of sight would lay that block out.
    const block = this.firstInView(this.content, "block");
    const element = block && this.firstInView(block, "item");
    this.anchor = element ? { element, top: this.topOf(element) } : null;
    const near = NEAR_SCREENS * frame.clientHeight;
    this.listener.moved({
      atEnd: gap() <= AT_END_PX,
      nearStart: frame.scrollTop < near,
      nearEnd: gap() < near,
    });
  }

  private topOf(element: Element): number {
    return element.getBoundingClientRect().top - this.content.getBoundingClientRect().top;
  }

  private firstInView(parent: Element, kind: string): Element | undefined {
    const elements = [...parent.children].filter((child) => child.classList.contains(kind));
    let [low, high] = [0, elements.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.topOf(elements[middle] as Element) <= this.scrollTop) low = middle;
      else high = middle - 1;
    }
    return elements[low];
  }
}
