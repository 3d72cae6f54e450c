// The controls that forms are made of.
import type { InputHTMLAttributes } from "preact";
import { useId } from "preact/hooks";
import type { Answer } from "./answer";
import { Refused } from "./Notices";

interface ChoiceProps<Value> {
  label: string;
  options: { value: Value; label: string }[];
  value: Value;
  onChange(value: Value): void;
}

export function Choice<Value>({ label, options, value, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}

export function Switch({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): void }) {
  return (
    <label>
      <span class="name">{label}</span>
      <input class="switch" type="checkbox" checked={on} onChange={() => onChange(!on)} />
    </label>
  );
}

type LineProps = InputHTMLAttributes<HTMLInputElement> & { label: string; onText(text: string): void };

/** One line, taken as it is typed: a name, a path or words to search for. */
export function Line({ label, onText, ...attributes }: LineProps) {
  return (
    <input
      aria-label={label}
      placeholder={label}
      autocomplete="off"
      autocapitalize="off"
      autocorrect="off"
      spellcheck={false}
      onInput={(event) => onText(event.currentTarget.value)}
      {...attributes}
    />
  );
}

/** Stands in for an answer that has not come, or was a refusal. */
export function Pending({ answer }: { answer: Answer<unknown> }) {
  if (answer.result) return null;
  return answer.refusal ? <Refused text={answer.refusal} /> : <span class="spinner pending" />;
}
