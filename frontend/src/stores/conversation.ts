// The part of one conversation that has been loaded: always a run of items that ends at the newest.
import { batch, signal } from "@preact/signals";
import { call } from "../connection/link";
import { watch } from "../connection/watch";
import type { ConversationChanged, Item, Page } from "../wire";

const KEPT_CONVERSATIONS = 8;
const CATCH_UP_PAGES = 20;

export class Conversation {
  /** Null until the first page has come. */
  readonly items = signal<Item[] | null>(null);
  readonly before = signal<string | null>(null);
  readonly error = signal<string | null>(null);
  private loadingOlder = false;
  /** Changes that came while a gap was being filled. */
  private postponed: ConversationChanged[] | null = null;

  constructor(readonly id: string) {}

  /** Returns a function that stops following. */
  follow(onItem: (item: Item) => void): () => void {
    return watch("conversation", this.id, {
      snapshot: (page) => this.catchUp(page),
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
    if (this.before.peek() === before) this.show(join(page, this.items.peek() ?? []));
  }

  async wholeItem(item: string): Promise<Item> {
    return (await call("conversation.item", { conversation: this.id, item })).item;
  }

  /** Pages back from the newest page until it meets what is loaded, so that the reader keeps their place. */
  private async catchUp(latest: Page): Promise<void> {
    const postponed: ConversationChanged[] = [];
    this.postponed = postponed;
    let fresh = latest;
    try {
      for (let pages = 0; pages < CATCH_UP_PAGES && fresh.before && this.items.peek()?.length; pages++) {
        const loaded = this.items.peek() ?? [];
        const seam = loaded.findIndex((item) => item.id === fresh.items[0]?.id);
        const kept = loaded.slice(0, seam);
        // A tool that was running may have finished since.
        if (seam >= 0 && !kept.some((item) => item.html.includes('class="tool running'))) {
          fresh = { items: [...kept, ...fresh.items], before: this.before.peek() };
          break;
        }
        const older = await call("conversation.page", { conversation: this.id, before: fresh.before });
        fresh = join(older, fresh.items);
      }
    } finally {
      if (this.postponed === postponed) this.postponed = null;
    }
    batch(() => {
      this.error.value = null;
      this.show(fresh);
      for (const change of postponed) this.apply(change);
    });
  }

  private apply(change: ConversationChanged): void {
    const items = change.reset ? [] : [...(this.items.peek() ?? [])];
    for (const item of change.items) {
      const at = items.findLastIndex(({ id }) => id === item.id);
      items[at < 0 ? items.length : at] = item;
    }
    this.show({ items, before: change.reset ? change.before : this.before.peek() });
  }

  private show(page: Page): void {
    batch(() => {
      this.items.value = page.items;
      this.before.value = page.before;
    });
  }
}

function join(older: Page, newer: Item[]): Page {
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
