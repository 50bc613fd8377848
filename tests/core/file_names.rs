//! The table of languages, and the conventions for names.

use std::collections::HashSet;

use pi_project_map::{
    extract::extract,
    language::{self, Language, Resolver, StandardDocument},
};

#[test]
fn every_row_is_consistent() {
    let mut seen = HashSet::new();
    for &language in Language::ALL {
        let row = language.row();
        assert_eq!(
            row.resolver,
            language.family().row().resolver,
            "{language:?} resolves as its family does"
        );
        assert!(
            language.is_parsed() || row.resolver == Resolver::None,
            "{language:?} has no imports to resolve"
        );
        for extension in row.extensions.split_ascii_whitespace() {
            assert!(seen.insert(extension), "two rows have {extension}");
            let file = format!("a.{}", extension.to_uppercase());
            assert_eq!(Language::of(&file), Some(language));
            // This also compiles its query.
            assert_eq!(extract(&file, b"\n").facts.language.is_some(), language.is_parsed(), "{file}");
        }
    }
}

#[test]
fn a_name_or_a_shebang_stands_in_for_an_extension() {
    assert_eq!(Language::to_parse("Rakefile", ""), Some(Language::Ruby));
    assert_eq!(Language::to_parse("bin/run", "#!/usr/bin/env python3.12\n"), Some(Language::Python));
    assert_eq!(Language::to_parse("run.rb", "#!/bin/sh\n"), Some(Language::Ruby));
    assert_eq!(Language::to_parse("bin/run", "#!/usr/bin/unknown\n"), None);
}

#[test]
fn a_test_is_named_after_its_subject() {
    for name in
        ["test_Cart", "TestCart", "testCart", "Cart_test", "Cart.spec", "CartTests", "CartTestCase", "CartIT"]
    {
        assert_eq!(language::tested_name(name), Some("Cart"), "{name}");
    }
    for name in ["testing", "Testimony", "Tests", "LIMIT", "contest"] {
        assert_eq!(language::tested_name(name), None, "{name}");
    }
}

#[test]
fn code_and_data_are_no_standard_documents() {
    use StandardDocument::{Changelog, Licence, Readme};
    let cases = [
        ("docs/README.zh.md", Some(Readme)),
        ("LICENSE-MIT", Some(Licence)),
        ("COPYING.LESSER", Some(Licence)),
        ("CHANGELOG-1.2.md", Some(Changelog)),
        ("license_page.dart", None),
        ("db/changelog.xml", None),
        ("noticeboard.md", None),
    ];
    for (file, expected) in cases {
        assert_eq!(language::standard_document(file), expected, "{file}");
    }
}

#[test]
fn a_comment_loses_the_marks_of_its_language() {
    let bare = |comment| Language::Lua.row().comments.without_unusual_marks(comment);
    assert_eq!(bare("--- Adds\n  -- tax."), " Adds\n tax.");
    assert_eq!(bare("--[[Adds tax.]]"), "Adds tax.");
}
