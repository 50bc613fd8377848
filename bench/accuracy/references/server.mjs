// @ts-check
// An index that asks a language server for the definition of every occurrence of a name.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { codeOf } from "../../lib/source.mjs";

/**
 * @typedef {{line: number, character: number}} Position
 * @typedef {{name: string, kind: number, selectionRange: {start: Position}, children?: Outline[]}} Outline
 * @typedef {import("./truth.mjs").Occurrence} Occurrence
 * @typedef {object} Server
 * @property {string[]} command
 * @property {object} [settings]
 * @property {(message: {method: string, params: any}) => boolean} isReady
 * @property {RegExp} imports Matches each import or re-export in code whose strings are blank.
 * @property {boolean} readsStrings Whether a string can be a use, as a quoted annotation is.
 * @property {(symbol: Outline, parents: Outline[], lines: string[]) => {kind: string, owner: string} | undefined} describe
 * @property {(request: (method: string, params: object) => Promise<any>, uri: string) => Promise<boolean>} [covers]
 */

/** Precedes the declarations that an outline may leave out, such as overloads. */
const DECLARING = /\b(?:def|class|fn) $/;

/** The protocol's `SymbolKind`. */
export const SYMBOL = {
  module: 2,
  class: 5,
  method: 6,
  field: 8,
  enum: 10,
  interface: 11,
  function: 12,
  variable: 13,
  constant: 14,
  object: 19,
  enumMember: 22,
  struct: 23,
  typeParameter: 26,
};

/** @type {(server: Server, root: string, paths: string[]) => Promise<import("./truth.mjs").Index>} */
export async function indexServedBy(server, root, paths) {
  const { request, close } = await connect(server, root);
  /** @type {(path: string, position: Position) => string} */
  const idOf = (path, { line, character }) => `${path}:${line}:${character}`;
  /** @type {import("./truth.mjs").Declaration[]} */
  const declarations = [];
  const declared = new Set();
  /** @type {{path: string, uri: string, code: string[], text: string[], searched: string, importLines: Set<number>}[]} */
  const files = [];
  for (const path of paths) {
    const uri = pathToFileURL(join(root, path)).href;
    if (server.covers && !(await server.covers(request, uri))) continue;
    const source = readFileSync(join(root, path), "utf8");
    const code = codeOf(path, source);
    const searched = server.readsStrings ? codeOf(path, source, { keepsStrings: true }) : code;
    const lines = code.split("\n");
    files.push({
      path,
      uri,
      code: lines,
      text: searched.split("\n"),
      searched,
      importLines: linesOf(server.imports, code),
    });
    /** @type {(symbols: Outline[], parents: Outline[]) => void} */
    const walk = (symbols, parents) => {
      for (const symbol of symbols) {
        const { start } = symbol.selectionRange;
        const [id, described] = [idOf(path, start), server.describe(symbol, parents, lines)];
        if (described) declarations.push({ id, path, line: start.line + 1, name: symbol.name, ...described });
        if (described) declared.add(id);
        walk(symbol.children ?? [], [symbol, ...parents]);
      }
    };
    walk((await request("textDocument/documentSymbol", { textDocument: { uri } })) ?? [], []);
  }

  /** @type {(file: (typeof files)[number], name: string) => Promise<Occurrence[]>} */
  async function occurrencesIn({ path, uri, code, text, searched, importLines }, name) {
    const aliases = [...searched.matchAll(new RegExp(`\\b${name}\\s+as\\s+(\\w\\w*)`, "g"))]
      .filter(({ index }) => importLines.has(searched.slice(0, index).split("\n").length - 1))
      .map((match) => match[1]);
    const word = new RegExp(`\\b(?:${[name, ...aliases].join("|")})\\b`, "g");
    /** @type {Occurrence[]} */
    const found = [];
    for (const [line, content] of text.entries())
      for (const { index: character } of content.matchAll(word)) {
        const position = { line, character };
        const place = { path, line: line + 1 };
        const id = idOf(path, position);
        if (declared.has(id)) found.push({ ...place, role: "declaration", targets: [id] });
        else if (importLines.has(line)) found.push({ ...place, role: "import", targets: [] });
        else {
          /** @type {{uri: string, range: {start: Position}}[]} */
          const places = [(await request("textDocument/definition", { textDocument: { uri }, position })) ?? []].flat();
          const targets = places.map((it) => idOf(relative(root, fileURLToPath(it.uri)), it.range.start));
          // An overload leads to itself and its fellows, but an implementation only to what it implements.
          if (DECLARING.test(code[line].slice(0, character)))
            found.push({ ...place, role: "declaration", targets: targets.includes(id) ? targets : [id] });
          else if (targets.length > 0 || code[line][character] !== " ") found.push({ ...place, role: "use", targets });
        }
      }
    return found;
  }

  /** @type {Map<string, Occurrence[]>} */
  const known = new Map();
  /** @param {string} name */
  async function occurrences(name) {
    const found = known.get(name) ?? [];
    if (!known.has(name))
      for (const file of files) if (file.searched.includes(name)) found.push(...(await occurrencesIn(file, name)));
    known.set(name, found);
    return found;
  }
  return { covered: files.map((file) => file.path), declarations, occurrences, close };
}

/** The lines, from 0, that the matches span. @type {(pattern: RegExp, text: string) => Set<number>} */
function linesOf(pattern, text) {
  const spans = [...text.matchAll(pattern)].map(({ 0: match, index }) => {
    const first = text.slice(0, index).split("\n").length - 1;
    return match.split("\n").map((_, offset) => first + offset);
  });
  return new Set(spans.flat());
}

/** @param {Server} server @param {string} root */
async function connect({ command: [program, ...args], settings = {}, isReady }, root) {
  const child = spawn(program, args, { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  child.on("exit", (status) => {
    if (!child.killed) throw new Error(`${program} ended with status ${status}`);
  });
  /** @param {object} message */
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  let lastId = 0;
  /** @type {(method: string, params: object) => Promise<any>} */
  const request = (method, params) =>
    new Promise((done, fail) => {
      child.once(`reply ${++lastId}`, ({ result, error }) => (error ? fail(new Error(error.message)) : done(result)));
      send({ id: lastId, method, params });
    });
  const ready = new Promise((done) => child.once("ready", done));
  readMessages(child.stdout, (message) => {
    if (!message.method) return child.emit(`reply ${message.id}`, message);
    if (message.id !== undefined) send({ id: message.id, result: null });
    if (isReady(message)) child.emit("ready");
  });
  const uri = pathToFileURL(root).href;
  await request("initialize", {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: "root" }],
    initializationOptions: settings,
    capabilities: {
      textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
      experimental: { serverStatusNotification: true },
    },
  });
  send({ method: "initialized", params: {} });
  await ready;
  return { request, close: () => void child.kill() };
}

/** @type {(stream: import("node:stream").Readable, receive: (message: any) => void) => void} */
function readMessages(stream, receive) {
  let buffer = Buffer.alloc(0);
  stream.on("data", (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    for (let header; (header = /^.*?Content-Length: (\d+).*?\r\n\r\n/s.exec(buffer.toString("latin1", 0, 200))); ) {
      const end = header[0].length + Number(header[1]);
      if (buffer.length < end) break;
      receive(JSON.parse(buffer.toString("utf8", header[0].length, end)));
      buffer = buffer.subarray(end);
    }
  });
}
