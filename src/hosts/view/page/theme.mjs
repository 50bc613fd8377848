// Light or dark: the system's theme, unless the reader switched away from it.
import { byId } from "./project.mjs";

const THEME_KEY = "pi-project-map theme";

/** @param {() => unknown} onChange */
export function startTheme(onChange) {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (prefersDark.matches ? "dark" : "light");
  const { dataset } = document.documentElement;
  let choice = withStorage((storage) => storage.getItem(THEME_KEY));
  const apply = () => {
    dataset.theme = choice || systemTheme();
    byId("theme").setAttribute("aria-pressed", String(dataset.theme === "dark"));
    onChange();
  };
  byId("theme").addEventListener("click", () => {
    const other = dataset.theme === "dark" ? "light" : "dark";
    choice = other === systemTheme() ? "" : other;
    withStorage((storage) => storage.setItem(THEME_KEY, choice ?? ""));
    apply();
  });
  prefersDark.addEventListener("change", apply);
  apply();
}

/**
 * A browser may deny storage to a local file or a sandboxed frame. A choice then lasts until the page is left.
 * @template Result
 * @param {(storage: Storage) => Result} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
