// Generated from the Rust types and tests/core/functions.d.ts.txt. See docs/contributing.md.

/** Maps the project, writing only the pairs that differ. */
export function init(options?: ModelOptions & { dryRun?: boolean }): Answer<InitResult>;

/** Brings the maps up to date after `files` were edited, added, moved or deleted. */
export function patch(options: ModelOptions & { files: string[]; patchMode?: PatchMode }): Answer<PatchResult>;

/** Checks that the maps are true, and with `fix` repairs them. */
export function validate(options?: ModelOptions & { fix?: boolean }): Answer<ValidateResult>;

/** Parses everything at or below `path` anew, and regenerates its pairs. */
export function reinit(options?: ModelOptions & { path?: string }): Answer<InitResult>;

/** Removes every map, and undoes all that `init` did. */
export function clean(options?: Options): Answer<CleanResult>;

/** Says whether the maps are fresh, and what is left out. */
export function status(options?: Options): Answer<StatusResult>;

/** Finds the files and lines that a task touches: `limit` files (8) in `budget` tokens (1,500). */
export function retrieve(options: Options & { query: string; limit?: number; budget?: number }): Answer<RetrieveResult>;

/** The block of maps for an agent's context, within the budget for `contextWindow`. */
export function buildInjectionPayload(options?: Options & { contextWindow?: number }): Answer<InjectionPayload>;

/** One file's symbols and imports. */
export function outline(options: Options & { file: string }): Answer<OutlineResult>;

/** What depends on a file, every use of a symbol, or what a change broke. */
export function impact(options: ImpactOptions & ({ target: string | string[] } | { diff: true | string })): Answer<ImpactResult>;

/** What every function takes. */
export interface Options extends Config {
  /** The project's root. Without it: the nearest folder with maps or `.git`, at or above the working directory. */
  root?: string;
  /** Stops the operation, which then rejects with the code `ABORTED`. */
  signal?: AbortSignal;
  /** Called as a long operation goes on. */
  onProgress?: (progress: Progress) => void;
}

/** What `impact` takes. It needs `target` or `diff`. */
export interface ImpactOptions extends Options {
  /** Paths, symbols or routes. */
  target?: string | string[];
  /** The revision that the work tree is compared with. `true` is `HEAD`. */
  diff?: boolean | string;
  /** The symbol that chains of calls from `target` are to lead to. */
  to?: string;
  /** How many steps of dependents are followed: 1 unless given. */
  depth?: number;
  /** How many places the text lists. The result's lists are always whole. */
  limit?: number;
}

/** What the functions that write maps take. */
export interface ModelOptions extends Options {
  /** A model to write summaries. */
  llm?: Llm;
}

/**
 * Answers with one line an item: `<id>: <purpose or role>`, and any further fields after ` | `.
 * `signal` aborts when the call has timed out or the run has ended.
 */
export type Llm = (request: LlmRequest & { signal: AbortSignal }) => Promise<LlmReply> | LlmReply;

/** A model's text, and its own count of tokens if it has one. */
export type LlmReply = string | { text: string; usage?: { inputTokens?: number; outputTokens?: number }; isCutOff?: boolean };

/** A result, with the absolute root and any notices about ignored settings. */
export type Answer<T> = Promise<T & { root: string; notices: string[] }>;

/** What every function rejects with. A model's failure has the name `LLMError`. */
export interface ProjectMapError extends Error {
  code: string;
}

/** The config keys. As options, they beat both config files. */
export interface Config {
  /** How Pi puts maps in the agent's context. */
  promptInjectionMode?: "strong" | "off" | "advisory" | "strict";
  /** The share of the context window that maps may take. */
  contextBudgetPercent?: number;
  /** The most tokens that maps may take, whatever the window. */
  contextBudgetMaxTokens?: number;
  /** What follows the root pair in the block: a line for each source folder, or whole pairs up to the budget. */
  contextExpansion?: "digest" | "pairs";
  /** Whether a prompt that is a new task gets its context bundle unasked. */
  promptContext?: boolean;
  /** How long a prompt waits for that bundle before it goes without. */
  promptContextWaitMs?: number;
  /** The most tags in a map. */
  tagCap?: number;
  /** The most workflow hints in a pair. */
  workflowHintCap?: number;
  /** Gitignore patterns to leave out. `!` takes back a built-in exclusion. */
  ignore?: string[];
  /** Gitignore patterns to the kind of the files that they match, where the guess is wrong. The last match wins. */
  kinds?: Record<string, "source" | "config" | "test" | "docs" | "example" | "generated" | "vendored">;
  /** `auto` keeps pairs under .pi-map/, but for the root pair where that harms nothing; `beside` puts each in its directory; `mirror` puts all under .pi-map/. */
  placement?: "auto" | "beside" | "mirror";
  /** Whether `init` hides maps from git. Turn it off to commit them. */
  gitignore?: boolean;
  /** The model that writes summaries, as provider/name. */
  model?: string;
  /** The model's endpoint, in place of the provider's own. */
  baseUrl?: string;
  /** The most tokens that one run may spend on a model. */
  llmMaxTokens?: number;
  /** The model's context window in tokens. 0 assumes 32,000, or 4,096 for a local server. */
  llmContextWindow?: number;
  /** How many model calls may run at once. 0 means 4, or 1 for a local server. */
  llmConcurrency?: number;
  /** How long one model call may take. 0 means 3 minutes, or 10 for a local server. */
  llmTimeoutMs?: number;
}

/** A use that no longer works. */
export type BrokenUse = {
  /** The symbol or the file that it uses, as that was called. */
  name: string;
  /** What has happened to that. */
  change: Change;
  /** What it is called now, if it was renamed. */
  newName: string | null;
  /** The using file. */
  path: string;
  /** The line of the use, from 1. */
  line: number;
};

/** Which rule set a budget: the share of the `window`, the `cap`, or the cap as a `fallback` for an unknown window. */
export type BudgetSource = "window" | "cap" | "fallback";

/** One call in a chain. */
export type CallHop = {
  /** The caller. */
  from: string;
  /** What it calls, or what overrides it. */
  to: string;
  /** The caller's file. */
  path: string;
  /** The line of the call, from 1. */
  line: number;
  /** Whether the call may reach something else. */
  byNameOnly: boolean;
};

/** Something that the target calls. */
export type Callee = {
  /** `name`, or `Type.member`. */
  name: string;
  /** The defining file. */
  path: string;
  /** The line of its name, from 1. */
  line: number;
  /** Whether the call only has its name, and may reach something else. */
  byNameOnly: boolean;
};

/** A function that calls the target. */
export type Caller = {
  /** `name`, `Type.member`, or `(top level)`. */
  name: string;
  /** The calling file. */
  path: string;
  /** The line of its first such call, from 1. */
  line: number;
  /** Whether the call only has the target's name, and may reach something else. */
  byNameOnly: boolean;
  /** The position in `definitions` of what it calls, unless it matches by name only. */
  definition: number | null;
};

/** What has happened to a symbol, the gravest first. */
export type Change = "removed" | "renamed" | "signature" | "edited" | "added";

/** What `clean` did. */
export type CleanResult = {
  /** The files that were removed. */
  removed: Array<string>;
  /** Whether our line was taken out of `.gitignore`. */
  changedGitignore: boolean;
};

/** A file that depends on the target. */
export type Dependent = {
  /** From the root. */
  path: string;
  /** 1 if it uses the target itself, 2 if it imports such a file, and so on. */
  depth: number;
};

/** One way in which the maps are not true. */
export type Discrepancy = {
  /** The file or directory concerned, from the root. */
  path: string;
  /** What sort of fault it is. */
  kind: DiscrepancyKind;
  /** What is wrong. */
  message: string;
};

/** What sort of fault a `Discrepancy` is. */
export type DiscrepancyKind = "missing" | "orphaned" | "stale-signature" | "dirty" | "stale-map" | "stale-index" | "broken-link" | "structural";

/** A run of lines of a file. */
export type Excerpt = {
  /** From the root. */
  path: string;
  /** The first line, from 1. */
  line: number;
  /** The last line. */
  endLine: number;
};

/** What a file is for, from the foreground to the background. */
export type FileKind = "source" | "config" | "test" | "docs" | "example" | "generated" | "vendored" | "asset" | "secret";

/** One definition of a target symbol. */
export type ImpactDefinition = {
  /** `name`, or `Type.member`. */
  name: string;
  /** What it is. */
  kind: SymbolKind;
  /** What follows the name. */
  signature: string;
  /** The defining file. */
  path: string;
  /** The line of its name, from 1. Of one that is removed, the line that it had. */
  line: number;
  /** The other lines of its file that declare the name: overloads, prototypes and constructors. */
  otherLines: Array<number>;
  /** The position in `definitions` of the one that this is another part of, such as a prototype's body. */
  partOf: number | null;
  /** The position in `definitions` of the one that this merely renames. */
  aliasOf: number | null;
  /** What a diff did to it. */
  change: Change | null;
};

/** What a target names. */
export type ImpactKind = "file" | "directory" | "symbol" | "several" | "diff";

/** What uses some files or symbols, or what a change has touched. Every list is whole, and ranked. */
export type ImpactResult = {
  /** What was looked up. */
  target: string;
  /** What that turned out to be. */
  kind: ImpactKind;
  /** Where the symbols are defined, and then their aliases. For a diff, the symbols that changed. */
  definitions: Array<ImpactDefinition>;
  /** For a diff, the uses that are left of what it removed, renamed or reshaped. */
  broken: Array<BrokenUse>;
  /** For a diff, the lines that may use what it removed or renamed: by name only, or by now reaching something else. */
  maybeBroken: Array<BrokenUse>;
  /** The chains of calls that lead to `to`, the shortest first. */
  paths: Array<Array<CallHop>>;
  /** Every use of the symbols, the certain ones first. */
  references: Array<SymbolUse>;
  /** The functions that call a symbol, each at its first call, the certain ones first. */
  callers: Array<Caller>;
  /** The types that extend or implement a symbol, and the members that override it. */
  implementations: Array<Relative>;
  /** The types that a symbol extends or implements, and the members that it overrides. */
  bases: Array<Relative>;
  /** What a symbol calls, in the order of its first calls. */
  callees: Array<Callee>;
  /** The other lines with its name: in strings, templates, config, other languages, comments and docs. */
  mentions: Array<Mention>;
  /** The files that use the target, then those that use them, up to the depth asked for. */
  dependents: Array<Dependent>;
  /** The tests to run, the likeliest first. */
  tests: Array<string>;
  /** What the analysis could not see. */
  notes: Array<string>;
};

/** What `init` or `reinit` did, or in a dry run would do. */
export type InitResult = {
  /** How many files are mapped. */
  files: number;
  /** How many directories have a pair. */
  directories: number;
  /** The pairs' files that were written. Empty in a dry run. */
  written: Array<string>;
  /** Those that were removed. Empty in a dry run. */
  removed: Array<string>;
  /** In a dry run, how many files a real one would write. */
  wouldWrite?: number;
  /** What was left out or not read in full, and why. */
  skipped: Array<Skip>;
  /** The languages that much of the code is in, but that are not parsed. */
  unparsed: Array<UnparsedLanguage>;
  /** The directories whose pairs are under `.pi-map/`, and why. */
  mirrored: Array<Mirrored>;
  /** Whether a line was added to `.gitignore`, which a packager would otherwise pass over. */
  changedGitignore: boolean;
  /** What was spent on a model. */
  usage: Usage;
};

/** How Pi puts maps in the agent's context. */
export type InjectionMode = "off" | "advisory" | "strong" | "strict";

/** The maps as an agent's context gets them. */
export type InjectionPayload = {
  /** The block; or, with no root pair to show, a hint that says so. */
  text: string;
  /** Its size, at four characters a token. */
  tokens: number;
  /** The most that it may take. Only the root pair may pass this. */
  budget: number;
  /** Which rule set the budget. */
  budgetSource: BudgetSource;
  /** The indexes and maps in it, in order. Empty for a hint. */
  included: Array<string>;
  /** The pairs' files that differ from what the tree calls for, in the block or not. */
  stale: Array<string>;
};

/** A file that the task likely touches. */
export type LikelyFile = {
  /** From the root. */
  path: string;
  /** What it is for, as its map says. May be empty. */
  purpose: string;
};

/** One call to a model. */
export type LlmRequest = {
  /** The system prompt. */
  system: string;
  /** The user message. */
  prompt: string;
  /** The ids that the prompt asks about. The reply has one line for each: `<id>: <text>`. */
  items: Array<string>;
  /** The most tokens that the reply may take, reasoning included. */
  maxTokens: number;
};

/** A line that has the name as text. */
export type Mention = {
  /** From the root. */
  path: string;
  /** From 1. */
  line: number;
};

/** A subtree or directory whose pairs are under `.pi-map/`. */
export type Mirrored = {
  /** From the root. */
  path: string;
  /** Why. */
  reason: string;
};

/** An import, require or include. */
export type OutlineImport = {
  /** The module as written. */
  source: string;
  /** The line of its statement, from 1. */
  line: number;
  /** The names taken from it. */
  names: Array<string>;
  /** Whether other files are meant to import those names from this one. */
  reexported: boolean;
  /** The project's files that it leads to. */
  files: Array<string>;
};

/** Lines that were not read in full. */
export type OutlineLoss = {
  /** Why. */
  reason: string;
  /** The first, from 1. */
  line: number;
  /** The last. */
  endLine: number;
};

/** What a file declares and imports. */
export type OutlineResult = {
  /** The file, from the root. */
  file: string;
  /** What it is for. */
  kind: FileKind;
  /** The language that it was parsed as. */
  language: string | null;
  /** The first sentence of its own doc comment, or a document's title. */
  doc: string;
  /** Its top-level symbols in source order, then the names that its export statements pass on. */
  symbols: Array<OutlineSymbol>;
  /** Its imports. */
  imports: Array<OutlineImport>;
  /** A document's headings, or the key names of a config file. */
  headings: Array<string>;
  /** Why the outline may be incomplete. */
  flaw: string | null;
  /** The parts that were not read in full, where that is known. */
  losses: Array<OutlineLoss>;
};

/** A declaration. */
export type OutlineSymbol = {
  /** Its name. */
  name: string;
  /** What it is. */
  kind: SymbolKind;
  /** Its name with its parameters and types, never with a value. */
  signature: string;
  /** Its line, from 1. For a re-export, the line that exports it. */
  line: number;
  /** Whether other files are meant to use it. */
  exported: boolean;
  /** The first sentence of its doc comment. */
  doc: string;
  /** Its methods, fields and variants. */
  members: Array<OutlineSymbol>;
  /** What it calls directly, other than what it raises. */
  calls: Array<string>;
  /** What it raises directly. */
  raises: Array<string>;
  /** For a re-export, the file that defines it, or else the module that it comes from. */
  from?: string;
};

/** How much a patch may write. */
export type PatchMode = "auto" | "small" | "structural";

/** What `patch` did. */
export type PatchResult = {
  /** How far the change reached. */
  patchMode: PatchSize;
  /** Why: "export change", "directory-shape change" or "routing impact" for a structural one. */
  reason: string;
  /** The pairs' files that were written. */
  written: Array<string>;
  /** Those that were removed. */
  removed: Array<string>;
  /** The named paths that are not mapped, and why. */
  skipped: Array<Skip>;
  /** Whether a line was added to `.gitignore`, which a packager would otherwise pass over. */
  changedGitignore: boolean;
  /** What was spent on a model. */
  usage: Usage;
};

/** How far a change reached. */
export type PatchSize = "small" | "structural";

/** A stage of a long operation. */
export type Phase = "parse" | "write" | "summarize";

/** How far a stage has come. */
export type Progress = {
  /** The stage. */
  phase: Phase;
  /** Items finished. */
  done: number;
  /** Items in all. */
  total: number;
};

/** A type or a member above or below the target. */
export type Relative = {
  /** `name`, or `Type.member`. */
  name: string;
  /** The defining file. */
  path: string;
  /** The line of its name, from 1. */
  line: number;
};

/** A symbol that matches the query. */
export type RelevantSymbol = {
  /** Its name; `Type.method` for a member, and `outer.inner` for a nested function. */
  name: string;
  /** Its file, from the root. */
  path: string;
  /** Its line, from 1. */
  line: number;
};

/** A context bundle. */
export type RetrieveResult = {
  /** The bundle as an agent reads it, within the budget. */
  markdown: string;
  /** The indexes to read first, from the root. Empty before `init`. */
  indexes: Array<string>;
  /** The maps to read next. */
  maps: Array<string>;
  /** The likely files, best first. Empty if nothing matches. */
  files: Array<LikelyFile>;
  /** The likeliest symbols, and the best one of each file that has any, best first. */
  symbols: Array<RelevantSymbol>;
  /** Each run of source lines that `markdown` prints, in its order. */
  excerpts: Array<Excerpt>;
};

/** How a name is used. */
export type Role = "call" | "type" | "value" | "import" | "override";

/** A path that was left out or not read in full. */
export type Skip = {
  /** From the root. A directory ends in `/`. */
  path: string;
  /** Why. */
  reason: string;
};

/** How a project's maps stand. */
export type StatusResult = {
  /** Whether the project has maps. */
  initialized: boolean;
  /** Whether every pair is what `init` would write now. */
  fresh: boolean;
  /** The pairs' files that are out of date, missing or orphaned. Empty before `init`. */
  stale: Array<string>;
  /** How many files have model text that predates their outline. */
  dirty: number;
  /** How many files and directories await a model's text. Zero until a model is chosen or has been used. */
  owed: number;
  /** How many files are mapped. */
  files: number;
  /** How many directories have a pair, or would get one. */
  directories: number;
  /** What is left out or not read in full, and why. */
  skipped: Array<Skip>;
  /** The languages that much of the code is in, but that are not parsed. */
  unparsed: Array<UnparsedLanguage>;
  /** The directories whose pairs are under `.pi-map/`, and why. */
  mirrored: Array<Mirrored>;
  /** How Pi puts maps in the agent's context. */
  promptInjectionMode: InjectionMode;
  /** The size of the injected block when the context window is unknown, which is its largest. 0 before `init`. */
  payloadTokens: number;
};

/** What a symbol is. */
export type SymbolKind = "class" | "struct" | "interface" | "trait" | "enum" | "type" | "module" | "function" | "method" | "macro" | "route" | "constant" | "variable" | "field";

/** One use of a symbol. */
export type SymbolUse = {
  /** The using file. */
  path: string;
  /** The line of the name, from 1. */
  line: number;
  /** The symbol around it: `name`, `Type.member`, a route, or `(top level)`. */
  from: string;
  /** How it is used. */
  role: Role;
  /** Whether it may be a use of something else with that name. */
  byNameOnly: boolean;
  /** The position in `definitions` of what it uses, unless it matches by name only. */
  definition: number | null;
  /** The base or the override that it names, if it may reach the symbol through that. */
  through: string | null;
};

/** A language whose files are searched and listed, but have no symbols or imports. */
export type UnparsedLanguage = {
  /** Its name, or the extension where several languages share that. */
  language: string;
  /** How many source files are written in it. */
  files: number;
  /** Its share of the lines of source code. */
  percent: number;
};

/** What a run spent on a model, or in a dry run would spend. */
export type Usage = {
  /** Calls made, failed ones included. */
  calls: number;
  /** Tokens sent: the provider's count, or else four characters a token. */
  inputTokens: number;
  /** Tokens received, counted in the same way. */
  outputTokens: number;
  /** Files and directories that the model summarized. */
  summarized: number;
  /** Summaries that were paid for earlier and taken from the user's store. */
  reused: number;
  /** Summaries that were asked for and are left undone. */
  owed: number;
  /** Why some are left undone, and how to go on. */
  notice?: string;
};

/** What `validate` found. */
export type ValidateResult = {
  /** Whether the maps are true, after the repair if there was one. */
  ok: boolean;
  /** What is still wrong. */
  discrepancies: Array<Discrepancy>;
  /** What `fix` repaired. */
  fixed: Array<Discrepancy>;
  /** How far the repair reached, if there was one. */
  patchMode?: PatchSize;
  /** The pairs' files that the repair wrote, deepest first. */
  written: Array<string>;
  /** Those that it removed. */
  removed: Array<string>;
  /** What the repair spent on a model. */
  usage: Usage;
};
