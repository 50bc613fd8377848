//! Credentials that a fixed form gives away: tokens with a prefix, addresses, commands and key blocks.

use std::ops::Range;

use super::{
    ahead, behind, leading, look, place, trailing,
    value::{self, QUOTES, Value},
};

/// The token at `start`, if `length` or more characters follow its `prefix` and are not just words.
pub(super) fn issued(text: &str, start: usize, prefix: &str, length: usize) -> Option<Range<usize>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if prefix.starts_with(is_word) && text[..start].ends_with(is_word) {
        return None;
    }
    let has_dots = prefix.ends_with('.') || prefix == "eyJ";
    let is_address = prefix.ends_with('/');
    let is_in_token = |byte: u8| {
        byte.is_ascii_alphanumeric()
            || matches!(byte, b'_' | b'-')
            || has_dots && byte == b'.'
            || is_address && byte == b'/'
    };
    let body = start + prefix.len();
    let near = leading(ahead(text, body), is_in_token);
    // Names such as `npm_package_engines_version` and `sk-fading-circle-2` share a prefix with tokens.
    let is_name = near.contains(['_', '-', '.', '/']) && look::is_plain(near);
    if near.len() < length
        || is_name
        || !near.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) && near.contains('_')
    {
        return None;
    }
    let end = body + leading(&text[body..], is_in_token).trim_end_matches('.').len();
    Some(if is_address { body } else { start }..end)
}

/// The password or the token in the address whose `://` ends at `start`.
pub(super) fn user_info(text: &str, start: usize) -> Option<Range<usize>> {
    const MIN_TOKEN: usize = 20;
    let address = leading(ahead(text, start), |byte| byte > b' ' && !b"\"'`".contains(&byte));
    let first = address.find('@')?;
    // A password may hold `@` too.
    let host = leading(&address[first..], |byte| !b"/,;".contains(&byte));
    let info = &address[..first + host.rfind('@')?];
    let (user, password) = info.split_once(':').unwrap_or((info, ""));
    let is_port = password.split_once(['/', ',']).is_some_and(|(port, _)| {
        port.bytes().all(|byte| byte.is_ascii_digit()) && !look::is_generated(password)
            || port.contains(['{', '$'])
    });
    if user.contains(['/', '?', '[']) || is_port || password.contains("://") {
        return None;
    }
    let is_token = look::run(user) == user
        && (user.len() >= MIN_TOKEN && !look::is_plain(user) || look::is_generated(user));
    match is_token {
        true => Some(place(text, info)),
        false => value::is_filled(password).then(|| place(text, password)),
    }
}

/// The password in `user:password@tcp(host)`, whose `@` is at `end`.
pub(super) fn socket_password(text: &str, end: usize) -> Option<Range<usize>> {
    let info = trailing(behind(text, end), |byte| byte > b' ' && !b"\"'`".contains(&byte));
    let (_, password) = info.rsplit_once(':')?;
    value::is_filled(password).then(|| place(text, password))
}

/// The password that follows `flag` on the line of the command at `command`.
pub(super) fn argument(text: &str, command: Range<usize>, flag: &str) -> Option<Range<usize>> {
    const MAX_LINE_BYTES: usize = 160;
    let line = leading(ahead(text, command.end), |byte| byte != b'\n');
    let line = if flag == ":" { line.trim_start_matches([' ', '=']) } else { line };
    let (between, rest) = line.split_at(line[..line.floor_char_boundary(MAX_LINE_BYTES)].find(flag)?);
    let rest = &rest[flag.len()..];
    let is_tied = match flag {
        // `user:password`, and not a container's `user:group`.
        ":" => {
            behind(text, command.start).contains("curl") && !between.contains(' ') || is_login(between, rest)
        }
        // With a space, mysql asks for the password, and the word is a database.
        " -p" => !rest.starts_with(' ') || &text[command] == "sshpass",
        _ => true,
    };
    let rest = rest.trim_start_matches(' ');
    let value = Value::read(rest.strip_prefix("-String ").unwrap_or(rest))?;
    let is_port = value.text.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte));
    let is_prose = flag.eq_ignore_ascii_case("by ") && !rest.starts_with('\'');
    let is_secret = is_tied
        && !between.contains(['|', '&', ';'])
        && !is_prose
        && !is_port
        && value.text.len() >= 4
        && !value.text.starts_with(['-', '/', '('])
        && value::is_filled(value.text);
    is_secret.then(|| value.place(text))
}

fn is_login(user: &str, rest: &str) -> bool {
    let user = user.trim_start_matches(QUOTES);
    user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.@-".contains(&byte))
        && Value::read(rest).is_some_and(|password| !look::is_plain(password.text))
}

/// The body of the PEM block whose label starts at `start`, and whether it is private.
pub(super) fn armoured(text: &str, start: usize) -> Option<(Range<usize>, bool)> {
    const RULE: &str = "-----";
    const MIN_LINE: usize = 40;
    let label = leading(ahead(text, start), |byte| byte.is_ascii_uppercase() || b" 2".contains(&byte));
    let rest = text[start + label.len()..].strip_prefix(RULE)?;
    // The next block's own rule ends this search, which keeps it linear.
    let end = memchr::memmem::find(rest.as_bytes(), RULE.as_bytes())
        .filter(|&end| rest[end..].starts_with("-----END"));
    let is_encoded = |byte: u8| look::run_mask(byte) != 0 && byte != b'-' || b"=\\\n".contains(&byte);
    let body = end.map_or_else(|| leading(rest, is_encoded), |end| &rest[..end]);
    // Code that reads or writes such a block lies between the same two lines.
    let is_key = body.bytes().all(|byte| is_encoded(byte) || byte == b' ')
        || body
            .split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c))
            .take(MIN_LINE)
            .any(|run| run.len() >= MIN_LINE);
    let body = body.trim_matches(|c: char| c.is_whitespace());
    (is_key && body.len() > 2).then(|| (place(text, body), label.contains("PRIVATE")))
}
