// A project for hooks to speak about, and what they say of it.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { after } from "node:test";
import { mappedRepository, scratch, shop, until } from "./support.mjs";

export const TASK =
  "An expired reset token is still accepted by TokenStore.check; make auth compare it in constant time, with the crypto helper";
export const OTHER_TASK = "The cart total counts the prices instead of adding them up: fix total in the cart module";
export const BLOCK = /PI_MAP_ROOT_PAIR_START/g;
export const BUNDLE = /return compare\(token, "x"\)/g;
export const NOTE = /renamed `total` to `sum`; still used at src\/index\.ts:2,3/g;
export const TOTAL = "src/cart/total.ts";
/** A busy machine must not cost a test its bundle. */
export const PATIENT = { PI_MAP_PROMPT_CONTEXT_WAIT_MS: "5000" };

export async function refreshesEnded() {
  const refresh = `refresh -C ${dirname(scratch())}`;
  await until(() => !spawnSync("ps", ["-A", "-ww", "-o", "args"], { encoding: "utf8" }).stdout?.includes(refresh));
}

// A hook's refresh outlives it, and would write into the scratch folders while they are removed.
after(refreshesEnded);

export const count = (text, pattern) => text.match(pattern)?.length ?? 0;

export const mappedShop = (files) => mappedRepository({ ...shop, ...files });
