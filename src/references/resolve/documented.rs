//! The types that doc comments give in PHP and JavaScript: `@var Order[]`, `@param {Order} order`, `@return Order`.

use std::sync::LazyLock;

use regex::Regex;

use super::{Resolver, Want};
use crate::{
    model::Language,
    references::types::{Site, Type},
};

/// A tag, its type with or without braces, and the name that follows on its line.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"@(var|type|param|returns?)[ \t]+(\{[^}\n]*\}|[^\s<]+(?:<[^>\n]*>)?\S*)(?:[ \t]+\[?(\$?\w+))?",
    )
    .expect("the pattern is valid")
});

impl Resolver<'_, '_> {
    /// `declared`, or what a comment says of the variable, property or parameter at `site` if that says more.
    pub(super) fn or_documented(&self, declared: Type, site: Site) -> Type {
        let syntax = self.syntax(site.file);
        let name = syntax.text(site.token);
        let is_its = |tag: &str, named: &str| match tag {
            "param" => named == name,
            "var" | "type" => {
                named == name || !named.starts_with('$') && syntax.parent_kind(site.token) != b'('
            }
            _ => false,
        };
        self.with_comment(declared, site, &is_its)
    }

    /// The same for the result of the function at `opener`.
    pub(super) fn or_documented_result(&self, declared: Type, opener: Site) -> Type {
        self.with_comment(declared, opener, &|tag, _| tag.starts_with("return"))
    }

    /// `is_its` takes a tag, and the word after its type.
    fn with_comment(&self, declared: Type, site: Site, is_its: &dyn Fn(&str, &str) -> bool) -> Type {
        let syntax = self.syntax(site.file);
        let is_vague = !declared.is_known() || matches!(&declared, Type::Library(_, held) if held.is_empty());
        if !is_vague || !matches!(syntax.language, Language::Php | Language::JavaScript) {
            return declared;
        }
        let list = syntax.parent(site.token).filter(|&list| syntax.kind(list) == b'(');
        let start = syntax.statement_start(list.unwrap_or(site.token));
        let after_code = start.checked_sub(1).map_or(0, |before| syntax.bytes(before).end);
        let comment = &syntax.source[after_code.min(syntax.bytes(start).start)..syntax.bytes(start).start];
        let mut tags = TAG.captures_iter(comment);
        let tag = tags.find(|it| is_its(&it[1], it.get(3).map_or("", |named| named.as_str())));
        tag.and_then(|tag| self.spelled_type(site, &tag[2])).unwrap_or(declared)
    }

    /// The last of the project's types that `text` names, or a list of that.
    fn spelled_type(&self, site: Site, text: &str) -> Option<Type> {
        let words = text.rsplit(|it: char| !it.is_alphanumeric() && it != '_');
        let mut named = words.filter(|word| word.starts_with(char::is_uppercase));
        let value =
            named.find_map(|word| self.in_file(site.file, word, Want::Type)).map(|it| self.value_of(&it))?;
        let is_many = text.contains("[]") || text.contains('<') && !text.contains("Promise<");
        Some(if is_many { Type::list(value) } else { value })
    }
}
