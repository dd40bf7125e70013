// A WebSocket to `bardo serve --listen`.

import type { IncomingMessage } from "node:http";
import type { ConnectionOptions, TLSSocket } from "node:tls";
import WebSocket from "ws";
import { BardoError } from "./error.js";
import type { Dial } from "./link.js";

export interface RemoteOptions {
  /** Such as `https://bardo.example:7450`. Several nodes of a cluster are tried in turn. */
  url: string | string[];
  /** By default `main`. */
  world?: string;
  /** By default `$BARDO_TOKEN`. */
  token?: string;
  /** For `https`, such as `{ ca }` for an authority of your own. */
  tls?: Pick<ConnectionOptions, "ca" | "cert" | "key" | "servername">;
  /** A link that answers no ping for this long is given up for a new one. By default 15,000. */
  silenceMs?: number;
}

const PINGS_BEFORE_GIVING_UP = 3;
const MAX_REFUSAL_CHARACTERS = 10_000;

function address(base: string, world: string): URL {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^(http|ws)s?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new TypeError(
      "`url` is a server's, as in http://127.0.0.1:7450; a token goes in `token`",
    );
  }
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/v1/worlds/${encodeURIComponent(world)}/ws`;
  url.hash = "";
  return url;
}

async function refusal(url: URL, response: IncomingMessage): Promise<BardoError> {
  let body = "";
  try {
    for await (const text of response.setEncoding("utf8")) {
      body += text;
      if (body.length > MAX_REFUSAL_CHARACTERS) break;
    }
    const { error, message } = JSON.parse(body);
    if (typeof error === "string") return new BardoError(error, `${url.host}: ${message}`);
  } catch {
    // It is not Bardo that answered, so the status is all there is to tell.
  }
  const status = response.statusCode ?? 0;
  const why = `${url} answered ${status}, and not as Bardo does; check \`url\` and any proxy`;
  return new BardoError(status >= 500 ? "unreachable" : "invalid-request", why);
}

export function dialRemote(options: RemoteOptions): Dial {
  const { world = "main", tls, silenceMs = 15_000 } = options;
  const urls = [options.url].flat().map((base) => address(base, world));
  if (!urls.length) throw new TypeError("`url` is an empty list; name at least one server");
  const token = (options.token ?? process.env.BARDO_TOKEN ?? "").trim();
  if (/[^ -~]/.test(token)) throw new TypeError("the token must be one line of ASCII");
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  let dialled = 0;

  return (onLine) => {
    const url = urls[dialled++ % urls.length] as URL;
    let why: BardoError | undefined;
    let wire: TLSSocket | undefined;
    const socket = new WebSocket(url, {
      ...tls,
      headers,
      perMessageDeflate: false,
      // A limit below one of Bardo's lines would end every link at that line.
      maxPayload: 0,
      finishRequest: (request) => request.on("socket", (it) => (wire = it as TLSSocket)).end(),
    });
    const fail = (error: BardoError) => {
      why ??= error;
      socket.terminate();
    };
    // Counted and not timed, so that a long frame of the game's own is not taken for silence.
    let unanswered = 0;
    const pings = setInterval(() => {
      if (unanswered++ === PINGS_BEFORE_GIVING_UP) {
        fail(new BardoError("unreachable", `${url.host} was silent for ${silenceMs} ms`));
      } else if (socket.readyState === WebSocket.OPEN) socket.ping();
    }, silenceMs / PINGS_BEFORE_GIVING_UP);
    socket.on("pong", () => (unanswered = 0));
    socket.on("message", (data) => {
      unanswered = 0;
      onLine(data.toString());
    });
    socket.on("unexpected-response", (_, response) => refusal(url, response).then(fail));
    socket.on("error", ({ message, code }: NodeJS.ErrnoException) => {
      why ??= wire?.authorizationError
        ? new BardoError("untrusted", `${url.host}: ${message}; check \`url\` and \`tls.ca\``)
        : new BardoError("unreachable", `${url.host}: ${message || code}`);
    });
    return {
      ended: new Promise((resolve) => {
        socket.on("close", (code, reason) => {
          clearInterval(pings);
          const said = `${url.host} ended the link (${`${code} ${reason}`.trim()})`;
          resolve(why ?? new BardoError("unreachable", said));
        });
      }),
      write(line) {
        if (socket.readyState === WebSocket.CONNECTING)
          socket.once("open", () => socket.send(line));
        else socket.send(line);
      },
      close() {
        if (socket.readyState === WebSocket.OPEN) socket.close(1000, "");
        socket.terminate();
      },
    };
  };
}
