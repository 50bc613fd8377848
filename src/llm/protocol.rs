//! The JSON of the two wire protocols: OpenAI's chat completions and Anthropic's messages.

use serde_json::{Value, json};

use super::{Reply, Request};
use crate::text;

/// A wire protocol, or a variant of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Protocol {
    /// Chat completions.
    Chat,
    /// As `Chat`, with reasoning off: it would fill the small window.
    Ollama,
    /// Anthropic's messages.
    Anthropic,
}

/// The fields that carry the limit on a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LimitField {
    /// The safe guess: servers that have dropped it say so, while many ignore its successor without a word.
    MaxTokens,
    MaxCompletionTokens,
    Both,
}

/// How one model is spoken to. No temperature is sent, since many models refuse all but their own.
#[derive(Clone, Debug)]
pub(super) struct Dialect {
    pub protocol: Protocol,
    limit_field: LimitField,
    has_insisted: bool,
    model: String,
}

impl Dialect {
    pub fn new(protocol: Protocol, limit_field: LimitField, model: &str) -> Self {
        Self { protocol, limit_field, has_insisted: false, model: model.to_owned() }
    }

    pub fn body(&self, request: &Request) -> Value {
        let user = json!({ "role": "user", "content": request.prompt });
        let mut body = match self.protocol {
            Protocol::Anthropic => {
                json!({ "model": self.model, "system": request.system, "messages": [user] })
            }
            _ => {
                json!({ "model": self.model, "messages": [{ "role": "system", "content": request.system }, user] })
            }
        };
        if self.limit_field != LimitField::MaxCompletionTokens {
            body["max_tokens"] = request.max_tokens.into();
        }
        if self.limit_field != LimitField::MaxTokens {
            body["max_completion_tokens"] = request.max_tokens.into();
        }
        if self.protocol == Protocol::Ollama {
            body["reasoning_effort"] = "none".into();
        }
        body
    }

    /// Sends the limit in both fields from now on, since a reply has passed it.
    pub fn insist(&mut self) {
        if self.protocol != Protocol::Anthropic && !std::mem::replace(&mut self.has_insisted, true) {
            self.limit_field = LimitField::Both;
        }
    }

    /// The variant to try when the server's `complaint` is about a field that this one sends.
    pub fn fallback(&self, complaint: &str) -> Option<Self> {
        let complaint = complaint.to_ascii_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| complaint.contains(word));
        // A complaint about the value of `max_tokens` is no reason to drop the one field that the server heeds.
        let refuses_old = names(&["max_tokens"]) && names(&["unsupported", "not supported", "unknown"]);
        let names_new = names(&["max_completion_tokens"]);
        let limit_field = match (self.protocol, self.limit_field) {
            (Protocol::Anthropic, _) => return None,
            (Protocol::Ollama, _) if names(&["think", "reasoning"]) => {
                return Some(Self { protocol: Protocol::Chat, ..self.clone() });
            }
            (_, LimitField::MaxTokens) if refuses_old || names_new => LimitField::MaxCompletionTokens,
            (_, LimitField::MaxCompletionTokens) if names_new => LimitField::MaxTokens,
            (_, LimitField::Both) if names(&["max_tokens"]) => LimitField::MaxCompletionTokens,
            (_, LimitField::Both) => LimitField::MaxTokens,
            _ => return None,
        };
        Some(Self { limit_field, ..self.clone() })
    }

    /// The reply in a response, or `None` if it holds none. A refusal is an empty reply: it was still billed.
    pub fn reply(&self, body: &Value) -> Option<Reply> {
        let count = |name: &str| body["usage"][name].as_u64().and_then(|count| usize::try_from(count).ok());
        let (content, stop, input_tokens, output_tokens) = match self.protocol {
            Protocol::Anthropic => {
                let input = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
                let input = input.into_iter().filter_map(count).reduce(usize::saturating_add);
                (body.get("content")?, &body["stop_reason"], input, count("output_tokens"))
            }
            _ => {
                let choice = body["choices"].get(0).filter(|choice| choice["error"].is_null())?;
                // Some servers count reasoning in the total alone, and some count nothing.
                let input = count("prompt_tokens");
                let rest = count("total_tokens").zip(input).map(|(total, input)| total.saturating_sub(input));
                let written = ["content", "reasoning_content", "reasoning"]
                    .map(|field| choice["message"][field].as_str().map(text::estimate_tokens));
                let output = count("completion_tokens").max(rest).filter(|&tokens| tokens > 0);
                let output = output.or(written.into_iter().flatten().reduce(usize::saturating_add));
                (&choice["message"]["content"], &choice["finish_reason"], input, output)
            }
        };
        let stop = stop.as_str().unwrap_or_default();
        let text = match content {
            _ if matches!(stop, "refusal" | "content_filter") => String::new(),
            Value::Array(blocks) => blocks
                .iter()
                .filter(|block| block["type"] == "text")
                .filter_map(|block| block["text"].as_str())
                .collect(),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        let is_cut_off = matches!(stop, "length" | "max_tokens" | "model_context_window_exceeded");
        Some(Reply { text, is_cut_off, input_tokens, output_tokens })
    }
}

/// The provider's words in an error response, followed by the codes that tell one 400 or 429 from another.
pub(super) fn complaint(body: &Value) -> Option<String> {
    // Google wraps its error in a list.
    let body = body.get(0).unwrap_or(body);
    let error = body.get("error").or(body.pointer("/choices/0/error")).unwrap_or(body);
    let message = error.as_str().or(error["message"].as_str()).or(error["detail"].as_str());
    let fields = ["/type", "/code", "/param", "/status", "/details/error_code", "/metadata/reason"];
    let details = || error["details"].as_array().into_iter().flatten();
    let violations = details().filter_map(|detail| detail["violations"].as_array()).flatten();
    let codes = fields.into_iter().filter_map(|field| error.pointer(field));
    let codes = codes.chain(violations.map(|violation| &violation["quotaId"]));
    let mut notes: Vec<_> = codes.filter_map(Value::as_str).map(str::to_owned).collect();
    notes.dedup();
    let waits =
        details().map(|detail| &detail["retryDelay"]).chain(error.pointer("/metadata/headers/Retry-After"));
    notes.extend(waits.filter_map(Value::as_str).map(|wait| format!("retry-after: {wait}")));
    // OpenRouter's own message says only that the model's host failed.
    let cause = match &error["metadata"]["raw"] {
        Value::Null => None,
        Value::String(raw) => Some(raw.clone()),
        raw => Some(raw.to_string()),
    };
    let notes = (!notes.is_empty()).then(|| format!("({})", notes.join(", ")));
    [message.map(str::to_owned), notes, cause].into_iter().flatten().reduce(|words, more| words + " " + &more)
}
