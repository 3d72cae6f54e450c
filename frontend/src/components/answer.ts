import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { cutOff, linkedHosts } from "../connection/hosts";
import { call, onEachConnection } from "../connection/link";
import { Refusal } from "../connection/socket";
import type { Methods } from "../wire";

export interface Answer<Result> {
  /** Null until the first one has come. While a newer question is open, the last answer stays. */
  result: Result | null;
  refusal: string | null;
  askAgain(): Promise<void>;
}

/** Calls a method that only reads: now, when `params` or `occasion` change, and as connections come and go. */
export function useAnswer<Name extends keyof Methods>(
  method: Name,
  params: Methods[Name]["params"],
  occasion?: unknown,
): Answer<Methods[Name]["result"]> {
  type State = Omit<Answer<Methods[Name]["result"]>, "askAgain">;
  const state = useSignal<State>({ result: null, refusal: null });
  const asked = useRef(0);
  const question = JSON.stringify([method, params]);
  const answered = useRef(question);

  async function askAgain() {
    const turn = ++asked.current;
    const next = await call(method, params).then(
      (result): State => ({ result, refusal: null }),
      (error): State => {
        // Any other failure ends in a new connection.
        if (!(error instanceof Refusal)) return state.peek();
        const stands = cutOff(error) && answered.current === question;
        return { result: stands ? state.peek().result : null, refusal: error.message };
      },
    );
    if (turn !== asked.current) return;
    answered.current = question;
    state.value = next;
  }
  useLayoutEffect(() => onEachConnection(askAgain), [question, occasion, linkedHosts.value]);
  return { ...state.value, askAgain };
}
