// Requests to the server, under this tab's token.

const TIMEOUT_MS = 30_000;

export class Unauthorized extends Error {}

/** The server has said no, so nothing has changed. */
export class Refused extends Error {}

/**
 * @param {string} path
 * @param {string} [body] Makes it a POST.
 */
export async function request(path, body) {
  const token = sessionStorage.getItem("token");
  /** @type {Record<string, string>} */
  const headers = token ? { authorization: `Bearer ${token.replace(/[^!-~]/g, "?")}` } : {};
  const method = body === undefined ? "GET" : "POST";
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(path, { method, body, headers, signal });
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({ message: `HTTP ${response.status}` }));
  throw response.status === 401 ? new Unauthorized(message) : new Error(message);
}

/**
 * Asks one of the console's own routes.
 * @template {keyof Routes} Route
 * @param {string} world
 * @param {Route} route
 * @param {Record<string, string | number | null>} query
 * @returns {Promise<Routes[Route]>}
 */
export async function look(world, route, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return (await request(`console/worlds/${encodeURIComponent(world)}${route}?${search}`)).json();
}

/**
 * Sends commands of the protocol, and returns their replies.
 * @template {keyof Answers} Op
 * @param {string} world
 * @param {(Command & { op: Op })[]} commands
 * @returns {Promise<(Answers[Op] | Refusal)[]>}
 */
export async function sendAll(world, commands) {
  if (commands.length === 0) return [];
  const body = commands.map((command) => JSON.stringify(command)).join("\n");
  const response = await request(`v1/worlds/${encodeURIComponent(world)}/commands`, body);
  const lines = (await response.text()).trim().split("\n");
  return lines.map((line) => JSON.parse(line)).filter((line) => "reply" in line);
}

/**
 * @template {keyof Answers} Op
 * @param {string} world
 * @param {Command & { op: Op }} command
 * @returns {Promise<Answers[Op]>}
 */
export async function send(world, command) {
  const [reply] = await sendAll(world, [/** @type {Command & { op: keyof Answers }} */ (command)]);
  if (reply.ok) return /** @type {Answers[Op]} */ (reply);
  const { error, message } = reply;
  // After this one, the command may yet have run.
  throw error === "storage-failed" ? new Error(message) : new Refused(message);
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Error ? error.message : String(error);
}
