// What a gamemode imports as "bardo".

/// <reference path="./console.d.ts" />

export * from "./generated/api.ts";
export type * from "./types.ts";
export { commands, show } from "./vocabulary.ts";
