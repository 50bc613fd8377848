//! A tool of `tools.json` as MCP has it.

use std::sync::Arc;

use rmcp::model::{JsonObject, MetaObject, Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::json;

use super::place::CWD;
use crate::{
    error::{Error, Result},
    project::{Arguments, Request},
    text,
};

const TOOLS: &str = include_str!("../../../tools.json");

/// Gemini CLI adds this to every schema for its own scheduler, and then sends it on.
const GEMINI_ARGUMENT: &str = "wait_for_previous";
/// Claude Code keeps a tool out of the prompt until the agent searches for it, unless it has this mark.
const ALWAYS_LOAD: &str = "anthropic/alwaysLoad";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ToolEntry {
    pub name: String,
    label: String,
    operation: String,
    description: String,
    parameters: JsonObject,
    read_only: bool,
    #[serde(default)]
    always_load: bool,
    hosts: Vec<String>,
}

impl ToolEntry {
    /// The tools that MCP offers, each with the added argument `cwd`. A server without a root always needs that.
    pub fn all(has_root: bool) -> Result<Vec<Self>> {
        let mut tools: Vec<Self> =
            serde_json::from_str(TOOLS).map_err(|error| Error::Internal(format!("tools.json: {error}")))?;
        tools.retain(|tool| tool.hosts.iter().any(|host| host == "mcp"));
        let description = match has_root {
            true => "Your absolute working directory, if you have moved to another git worktree.",
            false => "Your absolute working directory. Always give it.",
        };
        for tool in &mut tools {
            tool.parameters["properties"][CWD] = json!({ "type": "string", "description": description });
        }
        Ok(tools)
    }

    pub fn describe(&self) -> Tool {
        // The writers touch only our own files, but reach out to a model if the user has chosen one.
        let annotations = ToolAnnotations::with_title(&self.label)
            .read_only(self.read_only)
            .destructive(false)
            .idempotent(true)
            .open_world(!self.read_only);
        let mut tool =
            Tool::new(self.name.clone(), self.description.clone(), Arc::new(self.parameters.clone()))
                .with_title(&self.label)
                .with_annotations(annotations);
        tool.meta =
            self.always_load.then(|| MetaObject(JsonObject::from_iter([(ALWAYS_LOAD.into(), true.into())])));
        tool
    }

    /// The request in `arguments`, and the agent's `cwd`. What the JS API would take for config is refused here.
    pub fn request(&self, mut arguments: JsonObject) -> Result<(Request, Option<String>)> {
        arguments.shift_remove(GEMINI_ARGUMENT);
        let properties = self.parameters.get("properties").and_then(|properties| properties.as_object());
        let known: Vec<_> = properties.into_iter().flat_map(|map| map.keys().map(String::as_str)).collect();
        if let Some(unknown) = arguments.keys().find(|name| !known.contains(&name.as_str())) {
            let (tool, unknown, known) = (&self.name, text::safe_line(unknown, 60), known.join(", "));
            return Err(Error::Usage(format!("{tool} has no argument `{unknown}`; it takes: {known}")));
        }
        let mut arguments = Arguments(arguments);
        // Some models fill in every optional argument.
        let cwd = arguments.take::<String>(CWD, "a path")?.filter(|cwd| !cwd.is_empty());
        Ok((Request::parse(&self.operation, &mut arguments)?, cwd))
    }
}
