import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Dialog, Option } from "../../wire";
import { Icon } from "../Icon";
import type { TapGuard } from "../tapGuard";

interface Props {
  dialog: Dialog;
  /** The button whose answer is in flight. */
  pending: string | null;
  guard: TapGuard;
  onChoose(option: Option): void;
  onWrite(option: Option): void;
}

export function Options({ dialog, ...props }: Props) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (dialog.kind === "picker")
      list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, []);
  const { options } = dialog;
  if (!options.length) return null;

  return (
    <div ref={list} class="options scroll">
      {options.map((option) => (
        <OptionButton key={option.id} option={option} {...props} />
      ))}
      <div class="with-text">
        {options.map(
          (option) =>
            option.text === "optional" && (
              <button key={option.id} type="button" {...props.guard(() => props.onWrite(option))}>
                {option.effect === "reject" ? "No, do this instead…" : `${option.label}, with a note…`}
              </button>
            ),
        )}
      </div>
    </div>
  );
}

function OptionButton({
  option,
  pending,
  guard,
  onChoose,
  onWrite,
}: Omit<Props, "dialog"> & { option: Option }) {
  const { effect, checked } = option;
  const needsText = option.text === "required";
  const described = useId();
  const isBox = effect === "toggle";
  const description = option.description ?? (effect === "widen" ? "Allows more than this one request" : null);

  return (
    <button
      type="button"
      class={`option ${effect}`}
      aria-pressed={isBox ? Boolean(checked) : undefined}
      aria-current={(!isBox && checked) || undefined}
      aria-describedby={description ? described : undefined}
      aria-disabled={pending !== null}
      aria-busy={pending === option.id}
      {...guard(() => (needsText ? onWrite(option) : onChoose(option)))}
    >
      {isBox && (
        <span class="box">
          <Icon name="check" />
        </span>
      )}
      <span class="words">
        <span class="label">{option.label}</span>
        {/* Kept out of the button's name, which is the terminal's label and no more. */}
        {description && (
          <small id={described} aria-hidden="true">
            {description}
          </small>
        )}
      </span>
      {effect === "widen" && <Icon name="unlocked" />}
      {needsText && <Icon name="pencil" />}
      {!isBox && checked && <Icon name="check" />}
    </button>
  );
}
