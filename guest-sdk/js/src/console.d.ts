/** Each call is a line in the mod's log. */
declare var console: Record<
  | ("log" | "debug" | "info" | "warn" | "error" | "trace" | "assert" | "dir" | "table")
  | ("group" | "groupCollapsed" | "groupEnd" | "count" | "countReset"),
  (...values: unknown[]) => void
>;
