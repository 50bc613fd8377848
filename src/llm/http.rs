//! A model behind an HTTP endpoint.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

use futures_util::future::BoxFuture;
use reqwest::{Client, Url};
use serde_json::Value;

use super::{
    Failure, FailureKind, Limits, Llm, Reply, Request, client,
    protocol::{self, Dialect, Protocol},
    wait,
};
use crate::{
    error::{Error, Result},
    text,
};

const MAX_RESPONSE_BYTES: usize = 4 << 20;
/// Shorter keys are placeholders for local servers, and blanking them would garble the provider's words.
const MIN_KEY_BYTES: usize = 6;
/// How often one call may be sent again in another dialect.
const MAX_FALLBACKS: usize = 2;

/// Faults of the connection that no retry mends: words in the cause, and the remedy.
const LASTING_FAULTS: [(&str, &str); 3] = [
    ("invalid peer certificate", "To trust a private authority, name its PEM file in NODE_EXTRA_CA_CERTS"),
    ("proxy authorization required", PROXY_ADVICE),
    ("credentials not accepted", PROXY_ADVICE),
];
const PROXY_ADVICE: &str = "Give the proxy's user and password in its URL";

/// Where a model is, and what lets us in.
pub(super) struct Endpoint {
    pub url: Url,
    /// Sent as the protocol has it.
    pub key: Option<String>,
    /// Sent as a bearer token, whatever the protocol.
    pub token: Option<String>,
    /// A PEM file of authorities to trust beside the system's.
    pub extra_authorities: Option<PathBuf>,
}

pub(super) struct HttpModel {
    /// Built at the first call: loading the system's certificates is wasted on a run with nothing to ask.
    client: OnceLock<Result<Client, Failure>>,
    endpoint: Endpoint,
    /// Changes when the server turns a field down, or ignores it.
    dialect: Mutex<Dialect>,
    limits: Limits,
}

impl Llm for HttpModel {
    fn complete<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Reply, Failure>> {
        Box::pin(async move {
            let mut fallbacks = 0;
            loop {
                let dialect = self.dialect().clone();
                let outcome = self.post(&dialect, request).await;
                match &outcome {
                    Ok(reply) if reply.output_tokens > Some(request.max_tokens) => self.dialect().insist(),
                    Err(failure) if failure.kind == FailureKind::Rejected && fallbacks < MAX_FALLBACKS => {
                        if let Some(fallback) = dialect.fallback(&failure.message) {
                            *self.dialect() = fallback;
                            fallbacks += 1;
                            continue;
                        }
                    }
                    _ => {}
                }
                return outcome;
            }
        })
    }

    fn limits(&self) -> Limits {
        self.limits
    }
}

impl HttpModel {
    pub fn new(endpoint: Endpoint, dialect: Dialect, limits: Limits) -> Result<Self> {
        if endpoint.credentials().any(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::Llm("the model's key holds a space or a character that no key has".into()));
        }
        Ok(Self { client: OnceLock::new(), endpoint, dialect: Mutex::new(dialect), limits })
    }

    fn dialect(&self) -> MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn post(&self, dialect: &Dialect, request: &Request) -> Result<Reply, Failure> {
        let Endpoint { url, key, token, extra_authorities } = &self.endpoint;
        let client = self.client.get_or_init(|| {
            client::build(url, extra_authorities.as_deref())
                .map_err(|error| Failure { kind: FailureKind::Fatal, ..self.network_failure(error) })
        });
        let mut post =
            client.as_ref().map_err(Failure::clone)?.post(url.clone()).json(&dialect.body(request));
        if dialect.protocol == Protocol::Anthropic {
            post = post.header("anthropic-version", "2023-06-01");
        }
        post = match (key, dialect.protocol) {
            (Some(key), Protocol::Anthropic) => post.header("x-api-key", key),
            (Some(key), _) => post.bearer_auth(key),
            (None, _) => post,
        };
        if let Some(token) = token {
            post = post.bearer_auth(token);
        }
        let broken = |error| self.network_failure(error);
        let mut response = post.send().await.map_err(broken)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_RESPONSE_BYTES {
                return Err(Failure::new(
                    FailureKind::Transient,
                    "the server's response is larger than 4 MB",
                ));
            }
        }
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let status = response.status();
        if let Some(reply) = dialect.reply(&body).filter(|_| status.is_success()) {
            return Ok(Reply { text: self.without_credentials(reply.text), ..reply });
        }
        // OpenRouter reports a fault of the model's own host inside a 200.
        let inner_status = body["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let code = inner_status.filter(|_| status.is_success()).unwrap_or(status.as_u16());
        let words =
            protocol::complaint(&body).unwrap_or_else(|| String::from_utf8_lossy(&bytes).into_owned());
        let message = self.without_credentials(format!("HTTP {code}: {words}"));
        let wait = wait::in_headers(|name| response.headers().get(name)?.to_str().ok());
        Err(Failure::classify(Some(code), &message, wait))
    }

    fn network_failure(&self, error: reqwest::Error) -> Failure {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        let message = format!("no answer from {}: {cause}", self.endpoint.url.origin().ascii_serialization());
        match LASTING_FAULTS.iter().find(|(words, _)| cause.contains(words)) {
            Some((_, remedy)) => Failure::new(FailureKind::Fatal, &format!("{message}. {remedy}")),
            None => Failure::new(FailureKind::Transient, &message),
        }
    }

    /// Servers echo keys, and not every key has a shape that redaction knows.
    fn without_credentials(&self, words: String) -> String {
        let credentials = self.endpoint.credentials().filter(|key| key.len() >= MIN_KEY_BYTES);
        credentials.fold(words, |words, key| words.replace(key, text::REDACTED))
    }
}

impl Endpoint {
    fn credentials(&self) -> impl Iterator<Item = &String> {
        self.key.iter().chain(&self.token)
    }
}
