// Files on their way to the server. One that has arrived becomes an attachment of the draft.
import { batch, signal } from "@preact/signals";
import { fitForAgent, isHeic } from "../browser/photos";
import { bytes } from "../browser/units";
import { cutOff } from "../connection/hosts";
import { Refusal } from "../connection/socket";
import { transfer } from "../connection/transfer";
import type { Uploaded } from "../wire";
import { composerSettings } from "./composerSettings";
import { attachmentsOf } from "./drafts";
import { complain, tell } from "./toast";

export const uploads = signal<Upload[]>([]);
/** One at a time, so that they keep their order, and a phone decodes one photo at once. */
let queue = Promise.resolve();

export class Upload {
  readonly progress = signal(0);
  readonly failed = signal(false);
  private readonly stop = new AbortController();

  constructor(
    readonly session: string,
    readonly file: File,
  ) {}

  start(): void {
    this.failed.value = false;
    queue = queue.then(() => this.send()).catch((error) => this.fail(error));
  }

  remove(): void {
    this.stop.abort();
    uploads.value = uploads.peek().filter((upload) => upload !== this);
  }

  private async send(): Promise<void> {
    const file = await fitForAgent(this.file);
    const limit = composerSettings.peek()?.upload_limit ?? Infinity;
    if (file.size > limit) throw new Refusal(`${file.name} is over the ${bytes(limit)} limit of an upload.`);
    const query = new URLSearchParams({ session: this.session, name: file.name });
    const uploaded = await transfer<Uploaded>(
      `/uploads?${query}`,
      file.slice(0, file.size, "application/octet-stream"),
      {
        signal: this.stop.signal,
        onProgress: (share) => (this.progress.value = share),
      },
    );
    if (isHeic(file) && !uploaded.is_image)
      tell(`This browser cannot read HEIC, so ${file.name} goes as a file.`);
    const attachments = attachmentsOf(this.session);
    batch(() => {
      attachments.value = [...attachments.peek(), uploaded];
      this.remove();
    });
  }

  private fail(error: Error): void {
    if (this.stop.signal.aborted) return;
    complain(error);
    if (error instanceof Refusal && !cutOff(error)) this.remove();
    else this.failed.value = true;
  }
}

export function attach(session: string, files: Iterable<File>): void {
  const added = Array.from(files, (file) => new Upload(session, file));
  uploads.value = [...uploads.peek(), ...added];
  for (const upload of added) upload.start();
}
