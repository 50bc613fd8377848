//! How long a provider asks us to wait, in its headers or in its words.

use std::{
    sync::LazyLock,
    time::{Duration, SystemTime},
};

use regex::Regex;

/// Longer names come first, so that `ms` is not taken for minutes.
const UNITS: [(&str, f64); 4] = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
const UNIT: &str = "ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?";

/// `try again in 1m12.5s`, Google's `"retryDelay": "26s"`, or a header that OpenRouter quotes in its body.
static PHRASE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        r"(?i)(?:retry|try again) (?:in|after) ~?((?:[0-9.]+ ?(?:{UNIT}) ?)+)\b|retry-?(?:delay|after)[^\w]{{1,12}}([0-9.]+)s?(?:[^\w .]|$)"
    ))
    .expect("the pattern is valid")
});

static AMOUNT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([0-9.]+) ?([a-z]*)").expect("the pattern is valid"));

/// The wait in a response's headers, which `header` gives by their lower-case names.
pub fn in_headers<'a>(header: impl Fn(&str) -> Option<&'a str>) -> Option<Duration> {
    let duration = |value: &str, units_a_second: f64| {
        Duration::try_from_secs_f64(value.trim().parse::<f64>().ok()? / units_a_second).ok()
    };
    header("retry-after-ms").and_then(|value| duration(value, 1000.0)).or_else(|| {
        let value = header("retry-after")?;
        duration(value, 1.0)
            .or_else(|| httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok())
    })
}

/// The wait that an error's `message` names.
pub fn in_words(message: &str) -> Option<Duration> {
    let phrase = PHRASE.captures(message)?;
    let amounts = phrase.get(1).or(phrase.get(2))?.as_str().to_ascii_lowercase();
    let seconds = AMOUNT.captures_iter(&amounts).map(|amount| {
        let unit = UNITS.iter().find(|(name, _)| amount[2].starts_with(name));
        Some(amount[1].parse::<f64>().ok()? * unit.map_or(1.0, |&(_, seconds)| seconds))
    });
    Duration::try_from_secs_f64(seconds.sum::<Option<f64>>()?).ok()
}
