// The turn in progress, as the pane's screen shows it, until the transcript takes over.
import { signal } from "@preact/signals";
import { watch } from "../connection/watch";
import type { Activity } from "../wire";

// The transcript gets a reply about 100 ms after the screen is done with it; after Stop, perhaps never.
const HOLD_MS = 1500;
const OPENING_LENGTH = 40;

export class Turn {
  readonly line = signal<string | null>(null);
  readonly reply = signal("");
  /** How the reply that the transcript now has began. The screen may go on showing it for a moment. */
  private recorded: string | null = null;
  private release: number | undefined;

  constructor(private readonly session: string) {}

  /** Returns a function that stops following. */
  follow(): () => void {
    const show = (activity: Activity) => this.show(activity);
    const stop = watch("activity", this.session, { snapshot: show, changed: show });
    return () => {
      stop();
      this.show({ line: null, html: "" });
    };
  }

  replyRecorded(): void {
    const reply = this.reply.peek();
    if (reply && this.release === undefined) this.recorded = opening(reply);
    this.setReply("");
  }

  private show({ line, html }: Omit<Activity, "session">): void {
    this.line.value = line;
    if (!html) {
      this.recorded = null;
      this.release ??= setTimeout(() => this.setReply(""), HOLD_MS);
    } else if (!this.recorded || !opening(html).startsWith(this.recorded)) {
      this.setReply(html);
    }
  }

  private setReply(html: string): void {
    clearTimeout(this.release);
    this.release = undefined;
    this.reply.value = html;
  }
}

const opening = (html: string) => html.replace(/<[^>]*>|\s/g, "").slice(0, OPENING_LENGTH);
