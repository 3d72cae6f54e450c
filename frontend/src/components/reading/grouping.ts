import type { Item } from "../../wire";

const GROUP_ITEMS = 80;

export interface Group {
  key: string;
  items: Item[];
}

/** An item stays in its group, and a group that has not changed stays the same object. */
export function regroup(items: Item[], earlier: Group[]): Group[] {
  const byFirst = new Map(earlier.map((group) => [group.items[0]?.id, group]));
  const [top] = earlier;
  const older = items.findIndex(({ id }) => id === top?.items[0]?.id);
  // An older page joins the top group while that has room.
  if (top && older > 0 && older + top.items.length <= GROUP_ITEMS) {
    byFirst.delete(top.items[0]?.id);
    byFirst.set(items[0]?.id, top);
  }

  const groups: Group[] = [];
  for (const item of items) {
    const [open, begun] = [groups.at(-1), byFirst.get(item.id)];
    if (open && open.items.length < GROUP_ITEMS && !begun) open.items.push(item);
    else groups.push({ key: begun?.key ?? item.id, items: [item] });
  }
  return groups.map((group) => {
    const was = byFirst.get(group.items[0]?.id);
    const same =
      was?.items.length === group.items.length && was.items.every((it, at) => it === group.items[at]);
    return same ? was : group;
  });
}
