// The part of one conversation that has been loaded: a run of items that ends at the newest, unless it
// was opened at a search hit.
import { batch, signal } from "@preact/signals";
import { call } from "../connection/link";
import { watch } from "../connection/watch";
import type { ConversationChanged, Item, Page } from "../wire";

const KEPT_CONVERSATIONS = 8;
const CATCH_UP_PAGES = 20;

type Run = Pick<Page, "items" | "before"> & { after?: string | null };

export class Conversation {
  /** Null until the first page has come. */
  readonly items = signal<Item[] | null>(null);
  readonly before = signal<string | null>(null);
  /** Set while there are newer items to page on to. */
  readonly after = signal<string | null>(null);
  /** The item that a search found. */
  readonly focus = signal<string | null>(null);
  readonly error = signal<string | null>(null);
  private loadingOlder = false;
  /** Changes that came while a gap was being filled. */
  private postponed: ConversationChanged[] | null = null;

  constructor(
    readonly id: string,
    private readonly around: string | null = null,
  ) {}

  /** Returns a function that stops following. */
  follow(onItem: (item: Item) => void = () => {}): () => void {
    return watch("conversation", this.id, {
      snapshot: (page) => this.advance(() => this.reopen(page)),
      changed: (change) =>
        batch(() => {
          change.items.forEach(onItem);
          if (this.postponed) this.postponed.push(change);
          else this.apply(change);
        }),
      refused: (message) => {
        this.error.value = message;
      },
    });
  }

  async loadOlder(): Promise<void> {
    const before = this.before.peek();
    if (!before || this.loadingOlder) return;
    this.loadingOlder = true;
    const page = await call("conversation.page", { conversation: this.id, before }).finally(() => {
      this.loadingOlder = false;
    });
    if (this.before.peek() === before) this.show({ ...this.loaded(), ...join(page, this.loaded().items) });
  }

  async loadNewer(): Promise<void> {
    const after = this.after.peek();
    if (!after || this.postponed) return;
    await this.advance(async () => {
      const page = await call("conversation.page", { conversation: this.id, after });
      return { ...join(this.loaded(), page.items), after: page.after };
    });
  }

  async skipToNewest(): Promise<void> {
    if (this.after.peek()) await this.advance(() => call("conversation.page", { conversation: this.id }));
  }

  async wholeItem(item: string): Promise<Item> {
    return (await call("conversation.item", { conversation: this.id, item })).item;
  }

  /** Shows what `load` gives, then the changes that came meanwhile. */
  private async advance(load: () => Promise<Run>): Promise<void> {
    const postponed: ConversationChanged[] = [];
    this.postponed = postponed;
    const run = await load().finally(() => {
      if (this.postponed === postponed) this.postponed = null;
    });
    batch(() => {
      this.error.value = null;
      this.show(run);
      for (const change of postponed) this.apply(change);
    });
  }

  private async reopen(latest: Page): Promise<Run> {
    if (this.after.peek()) return this.loaded();
    if (!this.around || this.items.peek()) return this.catchUp(latest);
    const page = await call("conversation.page", { conversation: this.id, around: this.around });
    this.focus.value = page.focus;
    return page;
  }

  /** Pages back from the newest page until it meets what is loaded, so that the reader keeps their place. */
  private async catchUp(latest: Page): Promise<Run> {
    let fresh: Run = latest;
    for (let pages = 0; pages < CATCH_UP_PAGES && fresh.before && this.items.peek()?.length; pages++) {
      const { items, before } = this.loaded();
      const seam = items.findIndex((item) => item.id === fresh.items[0]?.id);
      const kept = items.slice(0, seam);
      // A tool that was running may have finished since.
      if (seam >= 0 && !kept.some(isRunning)) return { items: [...kept, ...fresh.items], before };
      const older = await call("conversation.page", { conversation: this.id, before: fresh.before });
      fresh = join(older, fresh.items);
    }
    return fresh;
  }

  private apply(change: ConversationChanged): void {
    const run: Run = change.reset ? { items: [], before: change.before } : this.loaded();
    const items = [...run.items];
    for (const item of change.items) {
      const at = items.findLastIndex(({ id }) => id === item.id);
      if (at >= 0) items[at] = item;
      else if (!run.after) items.push(item);
    }
    this.show({ ...run, items });
  }

  private loaded(): Run {
    return { items: this.items.peek() ?? [], before: this.before.peek(), after: this.after.peek() };
  }

  private show(run: Run): void {
    batch(() => {
      this.items.value = run.items;
      this.before.value = run.before;
      this.after.value = run.after ?? null;
    });
  }
}

export const isRunning = (item: Item) => item.html.includes('class="tool running');

function join(older: Run, newer: Item[]): Run {
  const ids = new Set(newer.map((item) => item.id));
  return { items: [...older.items.filter((item) => !ids.has(item.id)), ...newer], before: older.before };
}

let recent: Conversation[] = [];

/** The last few stay loaded, so that going back to one shows it at once. */
export function conversationOf(id: string): Conversation {
  const conversation = recent.find((kept) => kept.id === id) ?? new Conversation(id);
  recent = [conversation, ...recent.filter((kept) => kept !== conversation)].slice(0, KEPT_CONVERSATIONS);
  return conversation;
}
