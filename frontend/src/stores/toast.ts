import { signal } from "@preact/signals";

export const toast = signal<{ text: string; error: boolean } | null>(null);
let timer: number | undefined;

export function tell(text: string, error = false): void {
  toast.value = { text, error };
  clearTimeout(timer);
  timer = setTimeout(clearToast, error ? 8000 : 3500);
}

export function complain(error: Error): void {
  tell(error.message, true);
}

export function clearToast(): void {
  toast.value = null;
}
