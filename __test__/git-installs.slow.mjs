// `npm run test:git-installs`: the installs that compile, of the last commit. They need the npm registry and
// crates.io, and take minutes; set CARGO_TARGET_DIR to have them share their dependencies.
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { checkCli, checkPi, run } from "./install-support.mjs";
import { folder, git, packageRoot, realEnv, scratch } from "./support.mjs";

const source = join(scratch(), "pi-project-map.git");
git(packageRoot, "clone", "-q", "--bare", packageRoot, source);

// Rust and npm keep their tools and settings in the real home.
const tools = { HOME: realEnv.HOME, USERPROFILE: realEnv.USERPROFILE, APPDATA: realEnv.APPDATA };

test("npm install from git", async () => {
  const project = folder({ "package.json": { private: true } });
  await run(project, ["npm", "install", "--no-audit", "--allow-git=all", `git+${pathToFileURL(source)}`], tools);
  await checkCli(project);
});

test("pi install from git", async (t) => {
  // Pi takes no file: URL, so git is told that this one stands for the local repository.
  const url = "https://localhost/owner/pi-project-map";
  const alias = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${pathToFileURL(source)}.insteadOf`,
    GIT_CONFIG_VALUE_0: url,
  };
  await checkPi(t, url, { ...tools, ...alias });
});
