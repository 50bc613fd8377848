//! The one table of config keys. Checking, defaults, the JSON Schema and the typings all come from it.

use serde_json::{Map, Value, json};

/// One config key.
pub struct Key {
    /// Its name in files and options.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    /// Whether a project's own file may set it. A cloned repository must not choose where source or money goes.
    pub is_for_projects: bool,
    /// The environment variable that sets it.
    pub variable: Option<&'static str>,
    rule: Rule,
}

/// The values that a key takes, and its default.
enum Rule {
    /// The first is the default.
    OneOf(&'static [&'static str]),
    Percent(f64),
    Integer {
        min: u64,
        max: u64,
        default: u64,
    },
    Boolean(bool),
    Patterns,
    /// An object from patterns to one of these.
    PatternsTo(&'static [&'static str]),
    Text,
}

const fn key(name: &'static str, rule: Rule, description: &'static str) -> Key {
    Key { name, description, is_for_projects: true, variable: None, rule }
}

const fn trusted(name: &'static str, variable: &'static str, rule: Rule, description: &'static str) -> Key {
    Key { name, description, is_for_projects: false, variable: Some(variable), rule }
}

/// Every key.
pub const KEYS: &[Key] = &[
    key(
        "promptInjectionMode",
        Rule::OneOf(&["strong", "off", "advisory", "strict"]),
        "How Pi puts maps in the agent's context.",
    ),
    key("contextBudgetPercent", Rule::Percent(15.0), "The share of the context window that maps may take."),
    key(
        "contextBudgetMaxTokens",
        Rule::Integer { min: 1, max: 10_000_000, default: 100_000 },
        "The most tokens that maps may take, whatever the window.",
    ),
    key(
        "contextExpansion",
        Rule::OneOf(&["digest", "pairs"]),
        "What follows the root pair in the block: a line for each source folder, or whole pairs up to the budget.",
    ),
    key(
        "promptContext",
        Rule::Boolean(true),
        "Whether a prompt that is a new task gets its context bundle unasked.",
    ),
    trusted(
        "promptContextWaitMs",
        "PI_MAP_PROMPT_CONTEXT_WAIT_MS",
        Rule::Integer { min: 0, max: 60_000, default: 140 },
        "How long a prompt waits for that bundle before it goes without.",
    ),
    key("tagCap", Rule::Integer { min: 0, max: 100, default: 8 }, "The most tags in a map."),
    key(
        "workflowHintCap",
        Rule::Integer { min: 0, max: 50, default: 5 },
        "The most workflow hints in a pair.",
    ),
    key("ignore", Rule::Patterns, "Gitignore patterns to leave out. `!` takes back a built-in exclusion."),
    key(
        "kinds",
        Rule::PatternsTo(&["source", "config", "test", "docs", "example", "generated", "vendored"]),
        "Gitignore patterns to the kind of the files that they match, where the guess is wrong. The last match wins.",
    ),
    key(
        "placement",
        Rule::OneOf(&["auto", "beside", "mirror"]),
        "`auto` keeps pairs under .pi-map/, but for the root pair where that harms nothing; `beside` puts each in its directory; `mirror` puts all under .pi-map/.",
    ),
    key("gitignore", Rule::Boolean(true), "Whether `init` hides maps from git. Turn it off to commit them."),
    trusted("model", "PI_MAP_MODEL", Rule::Text, "The model that writes summaries, as provider/name."),
    trusted(
        "baseUrl",
        "PI_MAP_BASE_URL",
        Rule::Text,
        "The model's endpoint, in place of the provider's own.",
    ),
    trusted(
        "llmMaxTokens",
        "PI_MAP_LLM_MAX_TOKENS",
        Rule::Integer { min: 0, max: 1_000_000_000_000, default: 500_000 },
        "The most tokens that one run may spend on a model.",
    ),
    trusted(
        "llmContextWindow",
        "PI_MAP_LLM_CONTEXT_WINDOW",
        Rule::Integer { min: 0, max: 100_000_000, default: 0 },
        "The model's context window in tokens. 0 assumes 32,000, or 4,096 for a local server.",
    ),
    trusted(
        "llmConcurrency",
        "PI_MAP_LLM_CONCURRENCY",
        Rule::Integer { min: 0, max: 64, default: 0 },
        "How many model calls may run at once. 0 means 4, or 1 for a local server.",
    ),
    trusted(
        "llmTimeoutMs",
        "PI_MAP_LLM_TIMEOUT_MS",
        Rule::Integer { min: 0, max: 86_400_000, default: 0 },
        "How long one model call may take. 0 means 3 minutes, or 10 for a local server.",
    ),
];

impl Key {
    /// The value when nothing sets it.
    pub fn default(&self) -> Value {
        match self.rule {
            Rule::OneOf(choices) => json!(choices[0]),
            Rule::Percent(default) => json!(default),
            Rule::Integer { default, .. } => json!(default),
            Rule::Boolean(default) => json!(default),
            Rule::Patterns => json!([]),
            Rule::PatternsTo(_) => json!({}),
            Rule::Text => Value::Null,
        }
    }

    /// `value` in its plain form, or what is allowed instead.
    pub fn check(&self, value: &Value) -> Result<Value, String> {
        let number = value.as_f64();
        let (checked, allowed) = match self.rule {
            Rule::OneOf(choices) => {
                let typed = value.as_str().unwrap_or_default();
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(typed.trim()));
                (choice.map(|choice| json!(choice)), format!("one of \"{}\"", choices.join("\", \"")))
            }
            Rule::Percent(_) => (
                number.filter(|&percent| percent > 0.0 && percent <= 100.0).map(Value::from),
                "a number above 0 and at most 100".to_owned(),
            ),
            Rule::Integer { min, max, .. } => (
                number
                    .filter(|n| n.fract() == 0.0 && (min as f64..=max as f64).contains(n))
                    .map(|n| json!(n as u64)),
                format!("a whole number from {min} to {max}"),
            ),
            Rule::Boolean(_) => (value.as_bool().map(Value::from), "true or false".to_owned()),
            Rule::Patterns => {
                let is_valid = value
                    .as_array()
                    .is_some_and(|items| items.iter().all(|item| item.as_str().is_some_and(is_pattern)));
                (is_valid.then(|| value.clone()), "a list of gitignore patterns".to_owned())
            }
            Rule::PatternsTo(choices) => {
                let is_entry = |(pattern, choice): (&String, &Value)| {
                    is_pattern(pattern)
                        && !pattern.starts_with('!')
                        && choices.iter().any(|known| choice == known)
                };
                let is_valid = value.as_object().is_some_and(|entries| entries.iter().all(is_entry));
                let choices = choices.join("\", \"");
                (
                    is_valid.then(|| value.clone()),
                    format!("an object from gitignore patterns, without `!`, to one of \"{choices}\""),
                )
            }
            Rule::Text => {
                let text = value.as_str().map(str::trim).filter(|text| !text.is_empty());
                (text.map(Value::from), "a string that is not empty".to_owned())
            }
        };
        checked.ok_or(allowed)
    }

    /// Its type in TypeScript.
    pub fn typescript(&self) -> String {
        match self.rule {
            Rule::OneOf(choices) => format!("\"{}\"", choices.join("\" | \"")),
            Rule::Percent(_) | Rule::Integer { .. } => "number".to_owned(),
            Rule::Boolean(_) => "boolean".to_owned(),
            Rule::Patterns => "string[]".to_owned(),
            Rule::PatternsTo(choices) => format!("Record<string, \"{}\">", choices.join("\" | \"")),
            Rule::Text => "string".to_owned(),
        }
    }

    fn schema(&self) -> Value {
        let mut schema = match self.rule {
            Rule::OneOf(choices) => json!({ "enum": choices }),
            Rule::Percent(_) => json!({ "type": "number", "exclusiveMinimum": 0, "maximum": 100 }),
            Rule::Integer { min, max, .. } => json!({ "type": "integer", "minimum": min, "maximum": max }),
            Rule::Boolean(_) => json!({ "type": "boolean" }),
            Rule::Patterns => json!({ "type": "array", "items": { "type": "string" } }),
            Rule::PatternsTo(choices) => {
                json!({ "type": "object", "additionalProperties": { "enum": choices } })
            }
            Rule::Text => json!({ "type": "string", "minLength": 1 }),
        };
        let scope = if self.is_for_projects { "" } else { " Ignored in a project's file." };
        schema["description"] = json!([self.description, scope].concat());
        if !self.default().is_null() {
            schema["default"] = self.default();
        }
        schema
    }
}

fn is_pattern(line: &str) -> bool {
    ignore::gitignore::GitignoreBuilder::new(".").add_line(None, line).is_ok()
}

/// The JSON Schema of a config file.
pub fn schema() -> Value {
    let mut properties: Map<_, _> = KEYS.iter().map(|key| (key.name.to_owned(), key.schema())).collect();
    properties.insert("$schema".to_owned(), json!({ "type": "string" }));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "pi-project-map config",
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    })
}
