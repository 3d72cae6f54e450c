// Holds a reader's place in a list that grows at both ends. Safari has no overflow-anchor.

const AT_END_PX = 24;

interface Listener {
  /** Called after every scroll and every change of size. */
  moved(position: { atEnd: boolean; nearStart: boolean }): void;
}

export class Scroller {
  private following = true;
  private scrollTop = 0;
  private anchor: { element: HTMLElement; top: number } | null = null;
  private readonly sizes = new ResizeObserver(() => this.settle());

  constructor(
    private readonly frame: HTMLElement,
    private readonly content: HTMLElement,
    private readonly listener: Listener,
  ) {
    frame.onscroll = () => this.settle();
    // A card opens downwards from where it was tapped, even at the end of the list.
    frame.onclick = (event) => {
      if ((event.target as Element).closest("summary, .more")) this.following = false;
    };
    this.sizes.observe(frame);
    this.sizes.observe(content);
  }

  stop(): void {
    this.sizes.disconnect();
  }

  toEnd(): void {
    this.following = true;
    this.scrollTop = 0;
    this.settle();
  }

  settle(): void {
    const { frame, anchor } = this;
    const gap = () => frame.scrollHeight - frame.clientHeight - frame.scrollTop;
    // Only the reader moves up: content that arrives widens the gap without doing so.
    if (frame.scrollTop < this.scrollTop && gap() > 1) this.following = false;

    if (this.following) {
      if (gap() > 1) frame.scrollTop = frame.scrollHeight;
    } else if (anchor?.element.isConnected && anchor.element.offsetTop !== anchor.top) {
      frame.scrollTop += anchor.element.offsetTop - anchor.top;
    }

    if (gap() <= (frame.scrollTop > this.scrollTop ? AT_END_PX : 1)) this.following = true;
    this.scrollTop = frame.scrollTop;
    this.anchor = this.firstInView();
    this.listener.moved({ atEnd: gap() <= AT_END_PX, nearStart: frame.scrollTop < frame.clientHeight });
  }

  private firstInView(): Scroller["anchor"] {
    const items = this.content.getElementsByClassName("item") as HTMLCollectionOf<HTMLElement>;
    let [low, high] = [0, items.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((items[middle]?.offsetTop ?? 0) <= this.scrollTop) low = middle;
      else high = middle - 1;
    }
    const element = items[low];
    return element ? { element, top: element.offsetTop } : null;
  }
}
