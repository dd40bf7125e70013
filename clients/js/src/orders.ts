import { Account, type Inventory, type Saver } from "./account.js";
import { type Bardo, timerMs } from "./client.js";
import type { CarryingReply, DeathCommand, DeathReply } from "./protocol.js";

export interface ItemOrdersOptions<I extends Inventory> {
  /**
   * Stores these inventories, by player, each with its `receipt` and with any chest that it has
   * traded with, all or nothing. It returns only once they are on the disk, or else throws.
   */
  save(inventories: Map<string, I>): void | Promise<void>;
  /** How long an applied order waits for its save, so that several share one. By default 0. */
  saveDelayMs?: number;
}

const RETRY_SAVE_MS = 1000;

/**
 * Keeps the game's inventories in step with a world that has `inventories = "game"`, through crashes
 * of either side. It applies each order, has the game save, and only then tells Bardo.
 */
export class ItemOrders<I extends Inventory = Inventory> {
  #bardo: Bardo;
  #options: ItemOrdersOptions<I>;
  #saver: Saver<I>;
  #accounts = new Map<string, Account<I>>();
  #unsaved = new Set<Account<I>>();
  #isSaving = false;
  #lastSave: Promise<unknown> = Promise.resolve();
  #timer?: NodeJS.Timeout;

  constructor(bardo: Bardo, options: ItemOrdersOptions<I>) {
    if (bardo.hello.inventories !== "game") {
      throw new TypeError('item orders need `inventories = "game"` in the config of the world');
    }
    if (typeof options?.save !== "function") {
      throw new TypeError("item orders need `save`, a function that stores the inventories");
    }
    const delayMs = timerMs("saveDelayMs", options.saveDelayMs ?? 0);
    [this.#bardo, this.#options] = [bardo, options];
    this.#saver = {
      isSaving: () => this.#isSaving,
      saveSoon: (account) => this.#saveSoon(account, delayMs),
    };
    // Bardo keeps the orders of a player who is not attached.
    bardo.on("item-order", (order) => this.#accounts.get(order.player)?.hear(order));
    bardo.on("resync", () => {
      for (const account of this.#accounts.values()) account.askAside();
    });
  }

  /** Takes a player's inventory, as loaded from the save. Resolves once it has caught up. */
  async attach(player: string, inventory: I): Promise<void> {
    if (typeof player !== "string") throw new TypeError("a player's key is a string");
    if (this.#accounts.has(player)) {
      throw new Error(
        `\`${player}\` is attached; await \`detach\` before you load their save again`,
      );
    }
    const account = new Account(this.#bardo, this.#saver, player, inventory);
    this.#accounts.set(player, account);
    try {
      await account.ask();
    } catch (error) {
      this.#forget(account);
      throw error;
    }
    if (this.#isSaving) await this.#lastSave;
  }

  /** Saves a player for the last time. If that fails, they stay attached: call it again. */
  async detach(player: string): Promise<void> {
    const account = this.#account(player);
    account.isLeaving = true;
    await this.#saveInTurn([account]);
    this.#forget(account);
  }

  /** Saves everyone now. Use it for the game's own saves too, so that no two overlap. */
  async save(): Promise<void> {
    await this.#saveInTurn([...this.#accounts.values()]);
  }

  /** Reports a death, with what the player carries. */
  async death(
    report: Omit<DeathCommand, "op" | "order" | "inventory" | "equipment">,
  ): Promise<DeathReply> {
    return this.#bardo.send({ ...report, op: "death", ...this.#view(String(report.player)) });
  }

  /** Shows the mods what a player carries now. */
  async carrying(player: string): Promise<CarryingReply> {
    return this.#bardo.send({ op: "carrying", player, ...this.#view(player) });
  }

  #account(player: string): Account<I> {
    const account = this.#accounts.get(player);
    if (!account) throw new Error(`\`${player}\` is not attached; call \`attach\` as they join`);
    return account;
  }

  #forget(account: Account<I>): void {
    account.isLeaving = true;
    if (this.#accounts.get(account.player) === account) this.#accounts.delete(account.player);
  }

  #view(player: string) {
    const { inventory, lastOrder: order } = this.#account(player);
    return { order, inventory: inventory.stacks(), equipment: inventory.equipment?.() ?? {} };
  }

  #saveSoon(account: Account<I>, delayMs: number): void {
    this.#unsaved.add(account);
    // A game that exits without this save is as safe as one that crashes.
    this.#timer ??= setTimeout(() => {
      this.#saveInTurn().catch((cause) => {
        const message = `item orders: \`save\` failed, and is tried again: ${cause}`;
        this.#bardo.warn(new Error(message, { cause }));
      });
    }, delayMs).unref();
  }

  #saveInTurn(asked?: Account<I>[]): Promise<void> {
    const saving = this.#lastSave.then(() => this.#save(asked));
    this.#lastSave = saving.catch(() => {});
    return saving;
  }

  async #save(asked?: Account<I>[]): Promise<void> {
    // One that has left must not be written over its successor.
    const due = [...new Set([...this.#unsaved, ...(asked ?? [])])].filter(
      (account) => this.#accounts.get(account.player) === account,
    );
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#unsaved.clear();
    if (!due.length && !asked) return;
    const confirmations = due.map((account) => account.beginSave());
    // No order is applied meanwhile, so `save` may read items and receipts at different moments.
    this.#isSaving = true;
    try {
      await this.#options.save(new Map(due.map(({ player, inventory }) => [player, inventory])));
      for (const confirm of confirmations) void confirm();
    } catch (error) {
      for (const account of due) this.#saveSoon(account, RETRY_SAVE_MS);
      throw error;
    } finally {
      this.#isSaving = false;
      for (const account of this.#accounts.values()) account.applyWaiting();
    }
  }
}
