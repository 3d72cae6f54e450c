import { useSignal } from "@preact/signals";
import type { ButtonHTMLAttributes } from "preact";
import { complain } from "../stores/toast";
import { Icon, type IconName } from "./Icon";

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  /** If it returns a promise, the button rests until that settles, and a failure is shown. */
  action(): unknown;
  /** Shown in place of children, with `label` as its name. */
  icon?: IconName;
  label?: string;
}

export function Button({ action, icon, label, children, ...attributes }: Props) {
  const busy = useSignal(false);

  async function run() {
    if (busy.value) return;
    const outcome = action();
    if (!(outcome instanceof Promise)) return;
    busy.value = true;
    await outcome.catch(complain);
    busy.value = false;
  }

  return (
    <button
      type="button"
      class={icon && "round"}
      aria-label={label}
      title={label}
      aria-busy={busy.value}
      onClick={run}
      {...attributes}
    >
      {icon ? <Icon name={icon} /> : children}
    </button>
  );
}

export function IconLink(props: { icon: IconName; label: string; href: string; class?: string }) {
  return (
    <a class={props.class ?? "round"} href={props.href} aria-label={props.label} title={props.label}>
      <Icon name={props.icon} />
    </a>
  );
}

/** As a button's onMouseDown, leaves the focus in the field, and so the keyboard up. */
export const keepFocus = (event: Event) => event.preventDefault();
