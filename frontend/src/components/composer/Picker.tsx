// Completes the /command or @mention that the caret is in.
import { type Signal, useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Completion } from "../../wire";
import { useAnswer } from "../answer";
import { keepFocus } from "../Button";
import { isComposing } from "../TextArea";

interface Props {
  session: string;
  text: Signal<string>;
  field(): HTMLTextAreaElement;
}

interface ListProps extends Pick<Props, "session" | "field"> {
  /** From the "/" or "@" up to the caret. */
  typed: string;
  onPick(completion: Completion): void;
  onDismiss(): void;
}

export function Picker({ session, text, field }: Props) {
  const caret = useSignal(0);
  const dismissed = useSignal<string | null>(null);
  useLayoutEffect(() => {
    const follow = () => (caret.value = field().selectionEnd);
    follow();
    document.addEventListener("selectionchange", follow);
    return () => document.removeEventListener("selectionchange", follow);
  }, [text.value]);

  const before = text.value.slice(0, caret.value);
  const typed = before.match(/(?:^\/|(?<=^|\s)@)\S*$/)?.[0];
  if (!typed || dismissed.value === before) return null;

  function onPick({ insert, kind }: Completion) {
    const isOpenEnded = kind === "folder" && insert.endsWith("/");
    const start = before.slice(0, -(typed?.length ?? 0)) + insert + (isOpenEnded ? "" : " ");
    field().value = text.value = start + text.value.slice(caret.value).replace(/^\S* ?/, "");
    field().setSelectionRange(start.length, start.length);
    field().focus();
  }
  const List = typed.startsWith("/") ? Commands : Mentions;
  return (
    <List
      session={session}
      field={field}
      typed={typed}
      onPick={onPick}
      onDismiss={() => (dismissed.value = before)}
    />
  );
}

function Commands(props: ListProps) {
  const all = useAnswer("composer.commands", { session: props.session }).result?.completions ?? [];
  const query = props.typed.slice(1).toLowerCase();
  const place = ({ name }: Completion) =>
    name.toLowerCase() === query ? 0 : name.toLowerCase().indexOf(query) + 1;
  const matching = all.filter(({ name }) => name.toLowerCase().includes(query));
  return <Options {...props} label="Commands" options={matching.sort((a, b) => place(a) - place(b))} />;
}

function Mentions(props: ListProps) {
  const { result } = useAnswer("composer.mentions", { session: props.session, query: props.typed.slice(1) });
  return <Options {...props} label="Mentions" options={result?.completions ?? []} />;
}

function Options({
  label,
  options,
  typed,
  field,
  onPick,
  onDismiss,
}: ListProps & { label: string; options: Completion[] }) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const steps = useSignal(0);
  const active = ((steps.value % options.length) + options.length) % options.length;
  useLayoutEffect(() => {
    steps.value = 0;
  }, [typed]);

  useLayoutEffect(() => {
    const [input, option] = [field(), options[active]];
    if (!option) return;
    const keys: Record<string, (() => unknown) | false> = {
      ArrowDown: () => steps.value++,
      ArrowUp: () => steps.value--,
      Escape: onDismiss,
      Tab: () => onPick(option),
      // What is typed out in full needs no completing, so Enter sends it.
      Enter: option.insert !== typed && (() => onPick(option)),
    };
    function onKeyDown(event: KeyboardEvent) {
      const act = keys[event.key];
      if (!act || event.shiftKey || event.ctrlKey || event.metaKey || isComposing(event)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      act();
    }
    input.addEventListener("keydown", onKeyDown, true);
    input.setAttribute("aria-controls", id);
    input.setAttribute("aria-activedescendant", `${id}-${active}`);
    list.current?.children[active]?.scrollIntoView({ block: "nearest" });
    return () => {
      input.removeEventListener("keydown", onKeyDown, true);
      for (const name of ["aria-controls", "aria-activedescendant"]) input.removeAttribute(name);
    };
  });

  if (!options.length) return null;
  return (
    <div ref={list} id={id} class="completions scroll" role="listbox" aria-label={label}>
      {options.map((option, index) => (
        <button
          key={`${option.kind} ${option.insert}`}
          id={`${id}-${index}`}
          type="button"
          role="option"
          aria-selected={index === active}
          onMouseDown={keepFocus}
          onClick={() => onPick(option)}
        >
          <span class="headline">
            <b>{typed.startsWith("/") ? option.insert : option.name}</b>
            <small>{option.hint}</small>
            <Origin completion={option} />
          </span>
          {option.description && <small>{option.description}</small>}
        </button>
      ))}
    </div>
  );
}

function Origin({ completion: { kind, source } }: { completion: Completion }) {
  return kind === "builtin" || kind === "file" ? null : <span class="tag">{`${source} ${kind}`}</span>;
}
