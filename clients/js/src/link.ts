import type { BardoError } from "./error.js";

/** One connection, or one run of a local `bardo`. */
export interface Link {
  write(line: string): void;
  close(): void;
  /** Why it ended. No line comes after that. */
  ended: Promise<BardoError>;
}

export type Dial = (onLine: (line: string) => void) => Link;
