// The web's globals that a gamemode has. A project's tsconfig.json lists this file, unless it has
// them from a `lib` or `types` of its own.

/// <reference path="../console.d.ts" />

declare function atob(base64: string): string;
declare function btoa(binary: string): string;
declare function queueMicrotask(job: () => void): void;
declare function structuredClone<T>(value: T): T;

/** Random values from the world's seed. They are no secret. */
declare var crypto: typeof import("./crypto.ts").crypto;
declare var TextEncoder: typeof import("./encoding.ts").TextEncoder;
declare var TextDecoder: typeof import("./encoding.ts").TextDecoder;

declare class URLSearchParams {
  constructor(init?: string | Record<string, string> | Iterable<[string, string]>);
  readonly size: number;
  append(name: string, value: string): void;
  delete(name: string, value?: string): void;
  get(name: string): string | null;
  getAll(name: string): string[];
  has(name: string, value?: string): boolean;
  set(name: string, value: string): void;
  sort(): void;
  forEach(visit: (value: string, name: string) => void): void;
  keys(): IterableIterator<string>;
  values(): IterableIterator<string>;
  entries(): IterableIterator<[string, string]>;
  [Symbol.iterator](): IterableIterator<[string, string]>;
}

declare class URL {
  constructor(url: string | URL, base?: string | URL);
  static canParse(url: string | URL, base?: string | URL): boolean;
  static parse(url: string | URL, base?: string | URL): URL | null;
  href: string;
  readonly origin: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  readonly searchParams: URLSearchParams;
  hash: string;
  toJSON(): string;
}
