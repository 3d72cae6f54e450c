// The hub's links to other machines. An id from one of them is NAME:ID, and the hub's own have no colon.
import { computed, signal } from "@preact/signals";
import type { HostState } from "../wire";
import { online } from "./link";
import { Refusal } from "./socket";

export const hosts = signal<HostState[]>([]);

/** A string, so that it changes only when the set does. */
export const linkedHosts = computed(() =>
  hosts.value.flatMap(({ name, state }) => (state === "online" ? name : [])).join(),
);

/** Null for the hub itself. */
export function hostOf(id: string | null | undefined): string | null {
  return id?.match(/^([^:]+):/)?.[1] ?? null;
}

/** That machine, while the hub has no link to it. */
export function absent(host: string | null): HostState | undefined {
  return hosts.value.find(({ name, state }) => name === host && state !== "online");
}

export function inReach(id: string): boolean {
  return online.value && !absent(hostOf(id));
}

/** The call never left the hub. */
export const neverLeft = (error: unknown) => error instanceof Refusal && error.reason === "host_offline";
/** The link broke under the call, which may have taken effect. */
export const lostOnTheWay = (error: unknown) => error instanceof Refusal && error.reason === "link_lost";
/** Neither is the machine's own word, so the call is worth making again when it is back. */
export const cutOff = (error: unknown) => neverLeft(error) || lostOnTheWay(error);
