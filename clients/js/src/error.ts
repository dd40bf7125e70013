import type { Code } from "./protocol.js";

/** The client's own codes, and those with which a server turns a link away. */
export type ClientCode =
  | "queue-full"
  | "timeout"
  | "closed"
  | "unreachable"
  | "start-failed"
  | "exited"
  | "untrusted"
  | "unauthorized"
  | "unknown-world"
  | "invalid-request";

export class BardoError extends Error {
  override name = "BardoError";

  constructor(
    /** A later Bardo may add codes. */
    readonly code: Code | ClientCode | (string & {}),
    message: string,
    /** The client gave up on a command that it had sent. Otherwise, the command changed nothing. */
    readonly mayHaveRun = false,
  ) {
    super(`${code}: ${message}`);
  }
}
