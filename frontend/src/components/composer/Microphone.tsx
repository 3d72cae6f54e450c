import { type Signal, useSignal } from "@preact/signals";
import { Button } from "../Button";
import { later } from "../later";

const Dictation = later((parts) => parts.Dictation);

export function Microphone({ text }: { text: Signal<string> }) {
  const on = useSignal(false);
  return (
    <>
      {on.value && <Dictation text={text} onClose={() => (on.value = false)} />}
      <Button
        class="round microphone"
        icon="microphone"
        label="Dictate"
        hidden={on.value}
        action={() => (on.value = true)}
      />
    </>
  );
}
