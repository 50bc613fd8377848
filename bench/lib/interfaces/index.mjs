// @ts-check
// The ways of reaching the product. A new one is a module with these exports, and a line below.

import * as cli from "./cli.mjs";
import * as js from "./js.mjs";
import * as mcp from "./mcp.mjs";
import * as native from "./native.mjs";
import * as pi from "./pi.mjs";

/**
 * @typedef {object} Interface
 * @property {string} label
 * @property {boolean} staysRunning Whether calls share a process, and so are held to the in-process targets.
 * @property {(name: string) => boolean} offers Whether it has the JavaScript function's equivalent.
 * @property {(corpus: import("../corpus.mjs").Corpus) => Promise<Session>} open
 * @property {(name: string, text: string, corpus: import("../corpus.mjs").Corpus) => string} [check] For answers in text.
 */

/**
 * @typedef {object} Session
 * @property {(name: string, options: Record<string, any>) => Promise<Call>} call As the JavaScript function, less `root`.
 * @property {() => Promise<void>} close
 */

/** @typedef {import("../measure.mjs").Sample & {result: any}} Call */

/** @type {Record<string, Interface>} */
export const INTERFACES = { native, cli, js, mcp, pi };
