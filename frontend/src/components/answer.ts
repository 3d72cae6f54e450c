import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { call, onEachConnection } from "../connection/link";
import { Refusal } from "../connection/socket";
import type { Methods } from "../wire";

export interface Answer<Result> {
  /** Null until the first one has come. While a newer question is open, the last answer stays. */
  result: Result | null;
  refusal: string | null;
  askAgain(): Promise<void>;
}

/** Calls a method that only reads: now, when `params` or `occasion` change, and on each new connection. */
export function useAnswer<Name extends keyof Methods>(
  method: Name,
  params: Methods[Name]["params"],
  occasion?: unknown,
): Answer<Methods[Name]["result"]> {
  type State = Omit<Answer<Methods[Name]["result"]>, "askAgain">;
  const state = useSignal<State>({ result: null, refusal: null });
  const asked = useRef(0);

  async function askAgain() {
    const turn = ++asked.current;
    const next = await call(method, params).then(
      (result): State => ({ result, refusal: null }),
      // Any other failure ends in a new connection.
      (error) => (error instanceof Refusal ? { result: null, refusal: error.message } : state.peek()),
    );
    if (turn === asked.current) state.value = next;
  }
  useLayoutEffect(() => onEachConnection(askAgain), [method, JSON.stringify(params), occasion]);
  return { ...state.value, askAgain };
}
