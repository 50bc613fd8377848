// @ts-check
// The command line as the native executable, without Node.

import { executablePath } from "../../../lib/addon.js";
import { opener } from "./cli.mjs";

export { offers, staysRunning } from "./cli.mjs";
export const label = "native";
export const open = opener(() => [executablePath()]);
