// One JSON-RPC conversation over one WebSocket.

const FRAME_LIMIT = 1_000_000;

/** The server said no. Any other failure of a call leaves its outcome unknown. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly reason?: string,
  ) {
    super(message);
  }
}

interface Frame {
  id?: number;
  result?: unknown;
  error?: { message: string; data?: { reason: string } };
  method?: string;
  params?: unknown;
}

interface Events {
  opened(): void;
  notified(method: string, params: unknown): void;
  closed(code?: number): void;
}

export class Socket {
  private readonly ws = new WebSocket(`${location.origin.replace("http", "ws")}/rpc`);
  private readonly calls = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private lastId = 0;

  constructor(private readonly events: Events) {
    this.ws.onopen = events.opened;
    this.ws.onmessage = (event) => this.receive(JSON.parse(event.data));
    this.ws.onclose = (event) => this.close(event.code);
  }

  call(method: string, params: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      const frame = JSON.stringify({ jsonrpc: "2.0", id, method, params });
      // The server would hang up on it, which looks like a reason to send it again.
      if (new Blob([frame]).size > FRAME_LIMIT)
        throw new Refusal("That is over the 1 MB limit of a request.");
      this.calls.set(id, { resolve, reject });
      this.ws.send(frame);
    });
  }

  /** Ends it now: a dead socket can take minutes to report that it has closed. */
  close(code?: number): void {
    if (!this.ws.onclose) return;
    this.ws.onopen = this.ws.onmessage = this.ws.onclose = null;
    this.ws.close();
    for (const { reject } of this.calls.values()) {
      reject(new Error("The connection dropped, so that may not have gone through."));
    }
    this.events.closed(code);
  }

  private receive({ id, result, error, method, params }: Frame): void {
    if (id === undefined) {
      if (method) this.events.notified(method, params);
      return;
    }
    const call = this.calls.get(id);
    this.calls.delete(id);
    if (error) call?.reject(new Refusal(error.message, error.data?.reason));
    else call?.resolve(result);
  }
}
