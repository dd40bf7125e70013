import { Bardo, type ClientOptions, timerMs } from "./client.js";
import { dialLocal, type LocalOptions } from "./local.js";
import { dialRemote, type RemoteOptions } from "./remote.js";

export type { Inventory } from "./account.js";
export type { Bardo, ClientOptions, Listeners } from "./client.js";
export { BardoError, type ClientCode } from "./error.js";
export { replaceFile } from "./files.js";
export type { Cursor, Resync } from "./greeting.js";
export { ItemOrders, type ItemOrdersOptions } from "./orders.js";
export type * from "./protocol.js";

export interface StartOptions extends LocalOptions, ClientOptions {}

export interface ConnectOptions extends RemoteOptions, ClientOptions {
  /** How long to try for the first link. By default 30,000. A lost one is tried for ever. */
  connectTimeoutMs?: number;
}

/** Starts a `bardo` of the game's own, and again if it dies. Add listeners before the next `await`. */
export async function start(options: StartOptions = {}): Promise<Bardo> {
  return Bardo.open(dialLocal(options), options);
}

/** Connects to a server, and again if the link is lost. Add listeners before the next `await`. */
export async function connect(options: ConnectOptions): Promise<Bardo> {
  const patienceMs = timerMs("connectTimeoutMs", options.connectTimeoutMs ?? 30_000);
  return Bardo.open(dialRemote(options), options, patienceMs);
}
