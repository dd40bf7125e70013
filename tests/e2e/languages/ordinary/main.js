// Ordinary JavaScript, and five packages as npm has them. Each event emits its probe's answer.

import { emit, storage, timers } from "bardo";
import { addDays, format } from "date-fns";
import { produce } from "immer";
import { groupBy, sortBy } from "lodash-es";
import { nanoid } from "nanoid";
import { z } from "zod";

const order = [];
Promise.resolve().then(() => order.push("top"));
order.push(await "awaited");
let wake;

async function* countTo(last) {
  for (let n = 1; n <= last; n++) yield await n;
}

const probes = {
  lodash: () => groupBy(sortBy([3, 1, 2]), (n) => n % 2),
  immer: () => produce({ kills: [1] }, (draft) => void draft.kills.push(2)),
  zod: () => [1, "x"].map((kills) => z.object({ kills: z.number() }).safeParse({ kills }).success),
  dates: () => format(addDays(new Date(2026, 9, 31), 1), "yyyy-MM-dd"),
  nanoid: () => [nanoid().length, new Set([nanoid(), nanoid()]).size],
  async order() {
    queueMicrotask(() => order.push("task"));
    order.push("now");
    for await (const n of countTo(2)) order.push(n);
    const settled = await Promise.allSettled([Promise.reject(1), 2]);
    const first = await Promise.race([new Promise(() => {}), Promise.any([3])]).finally(() => 0);
    return [order, settled.map(({ status }) => status), first, await Array.fromAsync(countTo(2))];
  },
  async sleep() {
    timers.set("wake", 5);
    return await new Promise((resolve) => {
      wake = resolve;
    });
  },
  unhandled() {
    storage.set("lost", true);
    (async () => {
      await null;
      throw new Error("nobody waits");
    })();
  },
  rejected() {
    Promise.reject("no stack");
  },
  async endless() {
    for (;;) await null;
  },
  lost: () => storage.get("lost").value ?? false,
  id(data) {
    storage.set("id", { id: 18446744073709551615n });
    return [typeof data.id, data.id, data.text, String(storage.get("id").value.id)];
  },
  huge: () => 2n ** 64n,
  console() {
    const loop = { set: new Set([1n]) };
    loop.loop = loop;
    console.log(new Map([["ann", 3]]), { why: new Error("no base") }, loop, { plain: "a" });
    console.warn("%s has %d", "ann", 3, new RangeError("late"));
  },
  web() {
    const decoder = new TextDecoder();
    const bytes = new TextEncoder().encode("é😀");
    const halves = [bytes.subarray(0, 4), bytes.subarray(4)];
    const copy = structuredClone({ at: new Date(5), scores: new Map([["a", 1]]) });
    const url = new URL("../b c?x=1#y", "https://Example.com/a/z");
    url.searchParams.append("n", "é");
    return [
      [...bytes],
      halves.map((half) => decoder.decode(half, { stream: true })),
      new TextDecoder().decode(new Uint8Array([0x61, 0xf0, 0x9f, 0xff])),
      [copy.at.getTime(), copy.scores.get("a"), url.href, atob(btoa("hi")), process.env.NODE_ENV],
    ];
  },
  random: () => [...crypto.getRandomValues(new Uint32Array(2))],
  async fetch() {
    try {
      await globalThis.fetch("scores.json");
    } catch (error) {
      return error.message;
    }
  },
  buffer: () => Buffer.from("a"),
  timeout: () => setTimeout(() => {}, 1),
};

export async function gameEvent(name, _player, data) {
  emit(name, await probes[name](data));
}

export function timer() {
  wake("woken");
}

export async function playerJoin() {
  return await "hold";
}
