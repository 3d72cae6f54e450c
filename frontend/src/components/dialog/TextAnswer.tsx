import type { Signal } from "@preact/signals";
import type { Option } from "../../wire";
import { Button } from "../Button";
import { TextArea } from "../TextArea";

const PROMPTS: Partial<Record<Option["effect"], string>> = {
  accept: "What should it do next?",
  reject: "What should it do instead?",
};

interface Props {
  option: Option;
  text: Signal<string>;
  busy: boolean;
  onSubmit(): void;
  onBack(): void;
}

export function TextAnswer({ option, text, busy, onSubmit, onBack }: Props) {
  const ready = !busy && text.value.trim();
  const submit = () => ready && onSubmit();
  return (
    <div class="text-answer">
      <div class="editing">
        {option.label}
        <Button icon="close" label="Back to the options" action={onBack} />
      </div>
      <div class="composer">
        <TextArea text={text} label={PROMPTS[option.effect] ?? "Your answer"} focused onSubmit={submit} />
        <Button class="round disc send" icon="send" label="Send answer" disabled={!ready} action={submit} />
      </div>
    </div>
  );
}
