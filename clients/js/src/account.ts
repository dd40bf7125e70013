// One player's item orders: each is applied once and in turn, and told to Bardo only once it is saved.

import { setTimeout as sleep } from "node:timers/promises";
import type { Bardo } from "./client.js";
import { BardoError } from "./error.js";
import { exactly, plainCopy } from "./json.js";
import type { ItemOrder, OrdersCommand, Replies, SavedCommand, Stack } from "./protocol.js";
import { type Receipt, readReceipt, savedCommands, writeReceipt } from "./receipt.js";

/** A player's items, as the game keeps them. No method may be `async`. */
export interface Inventory {
  /** Written by `ItemOrders`. Save it with the items, and load it with them. Null for a new player. */
  receipt: string | null;
  /** Adds what fits, and returns how many units that was. If it throws, it must have added none. */
  add(stack: Stack, order: ItemOrder): number;
  /** Removes what is there, and returns how many units that was. If it throws, none. */
  remove(stack: Stack, order: ItemOrder): number;
  /** What a death can cost. */
  stacks(): Stack[];
  equipment?(): Record<string, Stack | null>;
}

/** What an account needs of whoever saves. */
export interface Saver<I extends Inventory> {
  isSaving(): boolean;
  saveSoon(account: Account<I>): void;
}

const RETRY_MS = 1000;
const RESTORED = "one side was replaced, or restored from a backup";

export class Account<I extends Inventory> {
  /** The inventory is the game's alone again, or about to be. */
  isLeaving = false;
  #receipt: Receipt;
  #settled = 0;
  /** Bardo's `limits.unsettled_orders` bounds these. */
  #waiting: ItemOrder[] = [];
  #asking?: Promise<void>;
  #asks = 0;
  /** What was saved before a mismatch has numbers that mean something else after it. */
  #mismatches = 0;

  constructor(
    private readonly bardo: Bardo,
    private readonly saver: Saver<I>,
    readonly player: string,
    readonly inventory: I,
  ) {
    this.#receipt = readReceipt(player, inventory.receipt);
  }

  get lastOrder(): number {
    return this.#receipt.order;
  }

  hear(order: ItemOrder): void {
    if (!this.isLeaving) this.#waiting.push(exactly(order));
    this.applyWaiting();
  }

  applyWaiting(): void {
    while (!this.isLeaving && !this.#asking && !this.saver.isSaving()) {
      const next = this.#waiting.shift();
      if (!next) return;
      const isSameWorld = next.world === this.#receipt.world;
      if (isSameWorld && next.order === this.lastOrder + 1) this.#apply(next);
      else if (!isSameWorld || next.order > this.lastOrder) this.askAside();
    }
  }

  /** Asks for the orders that the inventory has yet to get. Only the latest answer counts. */
  async ask(): Promise<void> {
    this.#waiting = [];
    this.#asking = this.#ask(++this.#asks);
    while (this.#asking) await this.#asking;
  }

  askAside(): void {
    if (!this.isLeaving) this.ask().catch((error) => this.#complain("cannot get orders", error));
  }

  /** Call it as a save begins, and call the result once that save is on the disk. */
  beginSave(): () => Promise<void> {
    const [receipt, mismatches] = [this.#receipt, this.#mismatches];
    const isWanted = () => mismatches === this.#mismatches && receipt.order > this.#settled;
    return () =>
      this.#tell(receipt, isWanted).catch((why) => this.#complain("cannot confirm", why));
  }

  async #ask(turn: number): Promise<void> {
    const { order: after, world } = this.#receipt;
    const isWanted = () => turn === this.#asks && !this.isLeaving;
    try {
      const reply = await this.#insist(
        { op: "orders", player: this.player, after, world },
        isWanted,
      );
      if (!reply) return;
      if (reply.mismatch) {
        this.#mismatches++;
        const cause = `${RESTORED}, or the save leaves out the receipt`;
        this.#complain(`the save has order ${after}, and Bardo goes on from ${reply.from}`, cause);
      }
      const shorts = reply.mismatch ? [] : this.#receipt.shorts;
      this.#settled = reply.settled;
      this.#keep({ order: reply.from, world: reply.world, shorts });
      // The game may have had this receipt from a cache, so it takes a save to prove it stored.
      if (reply.mismatch || reply.settled < reply.from) this.saver.saveSoon(this);
      this.#waiting.unshift(...exactly(reply).orders);
    } finally {
      if (turn === this.#asks) this.#asking = undefined;
    }
    this.applyWaiting();
  }

  async #tell(receipt: Receipt, isWanted: () => boolean): Promise<void> {
    for (const command of savedCommands(this.player, receipt)) {
      const reply = await this.#insist(command, isWanted);
      if (!reply) return;
      if (reply.mismatch) {
        this.#complain(`Bardo does not know the saved order ${receipt.order}`, RESTORED);
        return this.askAside();
      }
      this.#settled = Math.max(this.#settled, reply.settled);
      if (!this.isLeaving) this.#keep(this.#receipt);
    }
  }

  /** Both commands can be repeated at any time, so they are never given up while they matter. */
  async #insist<C extends OrdersCommand | SavedCommand>(command: C, isWanted: () => boolean) {
    while (isWanted()) {
      try {
        const reply = await this.bardo.send<"orders" | "saved">(command);
        return isWanted() ? (reply as Replies[C["op"]]) : undefined;
      } catch (error) {
        if (!["timeout", "queue-full"].includes((error as BardoError).code)) throw error;
        await sleep(RETRY_MS, null, { ref: false });
      }
    }
    return undefined;
  }

  #apply(order: ItemOrder): void {
    const shown = plainCopy(order);
    const stacks = (order.add ?? order.remove ?? [])
      .map((stack) => ({ ...stack, quantity: stack.quantity - this.#move(stack, shown) }))
      .filter((stack) => stack.quantity > 0);
    const short = stacks.length ? [{ order: order.order, stacks }] : [];
    const shorts = [...this.#receipt.shorts, ...short];
    this.#keep({ order: order.order, world: order.world, shorts });
    this.saver.saveSoon(this);
  }

  /** Returns how many units moved. */
  #move(stack: Stack, order: ItemOrder): number {
    const verb = order.add ? "add" : "remove";
    let moved: number;
    try {
      moved = this.inventory[verb](plainCopy(stack), order);
    } catch (error) {
      this.#complain(`\`${verb}\` threw, so none of \`${stack.item}\` counts as moved`, error);
      return 0;
    }
    if (Number.isInteger(moved) && moved >= 0 && moved <= stack.quantity) return moved;
    // Whichever cannot double an item.
    const assumed = order.add ? stack.quantity : 0;
    const what = `\`${verb}\` returned ${moved}, so ${assumed} of \`${stack.item}\` count as moved`;
    this.#complain(what, `return how many units moved, from 0 to ${stack.quantity}`);
    return assumed;
  }

  #keep(receipt: Receipt): void {
    const shorts = receipt.shorts.filter((short) => short.order > this.#settled);
    this.#receipt = { ...receipt, shorts };
    this.inventory.receipt = writeReceipt(this.#receipt);
  }

  #complain(what: string, cause: unknown): void {
    // The next `attach` makes up for whatever a close cuts short.
    if (cause instanceof BardoError && cause.code === "closed") return;
    this.bardo.warn(new Error(`item orders of \`${this.player}\`: ${what}: ${cause}`, { cause }));
  }
}
