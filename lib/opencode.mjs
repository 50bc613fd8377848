// What OpenCode loads when its config names this package as a plug-in.
import addon from "./addon.js";
import { pluginFor } from "./opencode-plugin.mjs";

export default pluginFor(() => [addon.executablePath()]);
