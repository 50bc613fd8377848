//! The providers that `--model provider/name` can name.

use std::{net::Ipv6Addr, sync::Arc};

use reqwest::Url;

use super::{
    Limits, Llm,
    http::{Endpoint, HttpModel},
    protocol::{Dialect, LimitField, Protocol},
};
use crate::{
    error::{Error, Result},
    text,
};

/// Sets up the model `provider/name`, without calling it. `variable` reads the environment.
///
/// A key is needed only at a provider's own address: a server of the user's may ask for none.
pub fn connect(
    model: &str,
    base_url: Option<&str>,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Arc<dyn Llm>> {
    let (provider, name) = find(model)?;
    let variable =
        |name: &str| variable(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
    let own_url =
        base_url.map(str::to_owned).or_else(|| variable(provider.url_variable?).map(provider.read_url));
    let key = provider.key_variables.iter().find_map(|name| variable(name));
    let token = provider.token_variable.and_then(variable);
    if let (None, None, None, false) = (&key, &token, &own_url, provider.is_local) {
        let message =
            format!("the model {} needs a key: set {}", text::quote(model), provider.key_variables[0]);
        return Err(Error::Llm(message));
    }
    let Some(base_url) = own_url.as_deref().or(provider.url) else {
        let message = "needs its server's address: set PI_MAP_BASE_URL, as in http://127.0.0.1:8080/v1";
        return Err(Error::Llm(format!("{} {message}", provider.name)));
    };
    let url = endpoint(base_url, provider.protocol)?;
    let is_openai = url.host_str() == Some(OPENAI_HOST);
    let limit_field = if is_openai { LimitField::MaxCompletionTokens } else { provider.limit_field };
    let endpoint =
        Endpoint { url, key, token, extra_authorities: variable("NODE_EXTRA_CA_CERTS").map(Into::into) };
    Ok(Arc::new(HttpModel::new(
        endpoint,
        Dialect::new(provider.protocol, limit_field, name),
        provider.limits(),
    )?))
}

/// The limits of the model `provider/name`. A dry run needs these, and no key.
pub fn limits_of(model: &str) -> Result<Limits> {
    Ok(find(model)?.0.limits())
}

struct Provider {
    name: &'static str,
    protocol: Protocol,
    limit_field: LimitField,
    url: Option<&'static str>,
    /// A key meant for the proxy that this variable names must not go to the provider itself.
    url_variable: Option<&'static str>,
    /// Turns that variable's value into a base URL.
    read_url: fn(String) -> String,
    key_variables: &'static [&'static str],
    token_variable: Option<&'static str>,
    is_local: bool,
}

const HOSTED: Provider = Provider {
    name: "",
    protocol: Protocol::Chat,
    limit_field: LimitField::MaxTokens,
    url: None,
    url_variable: None,
    read_url: |url| url,
    key_variables: &[],
    token_variable: None,
    is_local: false,
};

/// `openai/<name>` stands for any compatible server, so only its address tells that it is OpenAI's own.
const OPENAI_HOST: &str = "api.openai.com";

const PROVIDERS: [Provider; 7] = [
    Provider {
        name: "openai",
        url: Some("https://api.openai.com/v1"),
        url_variable: Some("OPENAI_BASE_URL"),
        key_variables: &["OPENAI_API_KEY"],
        ..HOSTED
    },
    Provider {
        name: "anthropic",
        protocol: Protocol::Anthropic,
        url: Some("https://api.anthropic.com"),
        url_variable: Some("ANTHROPIC_BASE_URL"),
        key_variables: &["ANTHROPIC_API_KEY"],
        token_variable: Some("ANTHROPIC_AUTH_TOKEN"),
        ..HOSTED
    },
    Provider {
        name: "openrouter",
        url: Some("https://openrouter.ai/api/v1"),
        key_variables: &["OPENROUTER_API_KEY"],
        ..HOSTED
    },
    Provider {
        name: "kimi",
        limit_field: LimitField::MaxCompletionTokens,
        url: Some("https://api.moonshot.ai/v1"),
        url_variable: Some("KIMI_BASE_URL"),
        key_variables: &["MOONSHOT_API_KEY", "KIMI_API_KEY"],
        ..HOSTED
    },
    Provider {
        name: "kimi-coding",
        limit_field: LimitField::MaxCompletionTokens,
        url: Some("https://api.kimi.com/coding/v1"),
        key_variables: &["KIMI_API_KEY"],
        ..HOSTED
    },
    Provider {
        name: "ollama",
        protocol: Protocol::Ollama,
        url: Some("http://localhost:11434/v1"),
        url_variable: Some("OLLAMA_HOST"),
        read_url: ollama_url,
        is_local: true,
        ..HOSTED
    },
    Provider { name: "llamacpp", key_variables: &["LLAMA_API_KEY"], is_local: true, ..HOSTED },
];

impl Provider {
    fn limits(&self) -> Limits {
        if self.is_local { Limits::LOCAL } else { Limits::default() }
    }
}

fn find(model: &str) -> Result<(&'static Provider, &str)> {
    let found = model.split_once('/').filter(|(_, name)| !name.is_empty()).and_then(|(provider, name)| {
        let provider = match provider {
            "moonshot" => "kimi",
            "kimi-for-coding" => "kimi-coding",
            "llama.cpp" | "llama-cpp" => "llamacpp",
            other => other,
        };
        Some((PROVIDERS.iter().find(|known| known.name == provider)?, name))
    });
    found.ok_or_else(|| {
        let names = PROVIDERS.map(|provider| provider.name).join(", ");
        let model = text::safe_line(model, 80);
        Error::Config(format!(
            "the model \"{model}\" must be provider/name, with one of these providers: {names}"
        ))
    })
}

/// Ollama's own reading of `OLLAMA_HOST`, in which the scheme, the host and the port may each be left out.
fn ollama_url(value: String) -> String {
    let value = value.trim_matches(['"', '\'', ' ']);
    let (scheme, rest) = value.split_once("://").map_or((None, value), |(scheme, rest)| (Some(scheme), rest));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let authority =
        authority.parse().map_or(authority.to_owned(), |address: Ipv6Addr| format!("[{address}]"));
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => (host, format!(":{port}")),
        _ => (&*authority, if scheme.is_none() { ":11434" } else { "" }.to_owned()),
    };
    // The server reads the variable too, and is often told to listen everywhere.
    let host = if matches!(host, "" | "0.0.0.0" | "[::]") { "localhost" } else { host };
    let path = path.trim_end_matches('/').trim_end_matches("/v1");
    format!("{}://{host}{port}{path}/v1", scheme.unwrap_or("http"))
}

fn endpoint(base_url: &str, protocol: Protocol) -> Result<Url> {
    // The address is not repeated in the message: it may hold a password.
    let mut url = Url::parse(base_url)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| Error::Config("the model's base URL must start with http:// or https://".into()))?;
    let base = url.path().trim_end_matches('/');
    let path = match protocol {
        Protocol::Anthropic => format!("{}/v1/messages", base.trim_end_matches("/v1")),
        _ if base.is_empty() => "/v1/chat/completions".to_owned(),
        _ => format!("{}/chat/completions", base.trim_end_matches("/chat/completions")),
    };
    url.set_path(&path);
    Ok(url)
}
