// Gives each of the author's branches in a bundle a probe, which reports once, as an item to look
// up. No line moves, so backtraces stay true. The build copies this file beside its output.

import { writeFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { parse } from "./acorn.mjs";

/** @typedef {{ type: string, start: number, end: number, [field: string]: any }} Node */

/** After one of these, the next statement runs too, unless something throws. */
const STRAIGHT = ["ExpressionStatement", "VariableDeclaration"];
const NOT_THE_AUTHORS = /(^|[\\/])(\.bardo|node_modules)[\\/]/;

class Prober {
  /** @type {Record<string, Record<number, number>>} Each line's probe, by file. */
  lines = {};
  /** @type {[number, string][]} Text to insert, in the order in which it is to appear. */
  insertions = [];
  count = 0;

  /** @param {string} sourceMap */
  constructor(sourceMap) {
    this.map = new SourceMap(JSON.parse(sourceMap));
  }

  /**
   * Where the author wrote this node, if they did.
   * @param {Node} node
   */
  origin({ loc: { start } }) {
    const found = /** @type {import("node:module").SourceMapping} */ (
      this.map.findEntry(start.line - 1, start.column)
    );
    const isOwn =
      found.generatedLine === start.line - 1 && !NOT_THE_AUTHORS.test(found.originalSource);
    return isOwn ? { file: found.originalSource, line: found.originalLine + 1 } : undefined;
  }

  /** A new probe, as an expression. */
  probe() {
    this.count += 1;
    return `__bardoSeen[${this.count}] || __bardoReport(${this.count})`;
  }

  /**
   * Counts a node's line as reached with this probe, unless it has one.
   * @param {Node} node
   * @param {number} probe
   */
  list(node, probe) {
    const origin = this.origin(node);
    if (!origin) return;
    this.lines[origin.file] ??= {};
    this.lines[origin.file][origin.line] ??= probe;
  }

  /** @param {Node[]} statements */
  block(statements) {
    let probe = 0;
    for (const statement of statements) {
      if (statement.type !== "FunctionDeclaration" && !statement.directive) {
        if (!probe && this.origin(statement)) {
          this.insertions.push([statement.start, `${this.probe()};`]);
          probe = this.count;
        }
        this.list(statement, probe);
        if (!STRAIGHT.includes(statement.type)) probe = 0;
      }
      this.within(statement);
    }
  }

  /** @param {Node} statement */
  braced(statement) {
    if (statement.type === "BlockStatement") return this.within(statement);
    this.insertions.push([statement.start, "{"]);
    this.block([statement]);
    this.insertions.push([statement.end, "}"]);
  }

  /** @param {Node} expression One that is not always evaluated. */
  branch(expression) {
    if (!this.origin(expression)) return this.within(expression);
    this.insertions.push([expression.start, `(${this.probe()}, `]);
    this.list(expression, this.count);
    this.within(expression);
    this.insertions.push([expression.end, ")"]);
  }

  /** @param {Node} node */
  within(node) {
    for (const [field, value] of Object.entries(node)) {
      const role = `${node.type}.${field}`;
      if (/^(BlockStatement\.body|StaticBlock\.body|SwitchCase\.consequent)$/.test(role)) {
        this.block(value);
      } else if (!value?.type) {
        for (const item of Array.isArray(value) ? value : []) if (item?.type) this.within(item);
      } else if (/^(IfStatement\.(consequent|alternate)|(For|While|Do)\w+\.body)$/.test(role)) {
        this.braced(value);
      } else if (
        /^(LogicalExpression\.right|ConditionalExpression\.(consequent|alternate))$/.test(role) ||
        (node.expression === true && field === "body")
      ) {
        this.branch(value);
      } else {
        this.within(value);
      }
    }
  }
}

/**
 * The bundle with probes. It also writes lines.json, beside this file.
 * @param {string} code
 * @param {string} sourceMap
 */
export function addProbes(code, sourceMap) {
  const prober = new Prober(sourceMap);
  // The top level is the bundler's: the author's own runs in a function, at `start`.
  prober.within(parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true }));
  writeFileSync(new URL("lines.json", import.meta.url), JSON.stringify(prober.lines));
  const pieces = [];
  let copied = 0;
  for (const [at, text] of prober.insertions.toSorted(([a], [b]) => a - b)) {
    pieces.push(code.slice(copied, at), text);
    copied = at;
  }
  const version = /"bardo:gamemode\/[a-z-]+@([^"]+)"/.exec(code)?.[1];
  return `${pieces.join("")}${code.slice(copied)}
import { value as __bardoValue } from "bardo:gamemode/items@${version}";
var __bardoSeen = new Uint8Array(${prober.count + 1});
function __bardoReport(probe) { __bardoSeen[probe] = 1; __bardoValue("\\x01" + probe); }`;
}
