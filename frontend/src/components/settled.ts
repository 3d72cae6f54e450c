import { useEffect, useState } from "preact/hooks";

/** Whether `subject` has stayed the same for `ms`. */
export function useSettled(subject: string, ms: number): boolean {
  const [settled, setSettled] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(setSettled, ms, subject);
    return () => {
      clearTimeout(timer);
      setSettled(null);
    };
  }, [subject, ms]);
  return settled === subject;
}
