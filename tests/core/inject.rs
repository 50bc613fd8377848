//! The injection decisions that need no Pi. `__test__/pi-*.test.mjs` has the rest.

use pi_project_map::{
    config::{Expansion, InjectionMode},
    inject::{Block, Budget, BudgetSource, Cause, Intent, has_bypass},
};

fn block(text: &str, after: usize) -> Block {
    let budget = Budget { tokens: 1, source: BudgetSource::Cap };
    Block {
        text: text.to_owned(),
        tokens: 1,
        budget,
        after,
        model: None,
        mode: InjectionMode::Strong,
        expansion: Expansion::Digest,
        pages: Vec::new(),
    }
}

#[test]
fn prompts_are_told_apart_by_whole_words_of_their_own() {
    for (prompt, expected) in [
        ("Fix the login bug", Some(Intent::Edit)),
        ("could you RENAME it?", Some(Intent::Edit)),
        ("Explain the architecture", Some(Intent::Architecture)),
        ("how do these fit together? then fix it", Some(Intent::Architecture)),
        ("what is the address prefix in add_user?", None),
        ("<file name=\"a\">\nfix the design\n</file>\nwhat is this?", None),
        ("", None),
    ] {
        assert_eq!(Intent::of(prompt), expected, "{prompt}");
    }
}

#[test]
fn a_bypass_needs_a_reason_in_the_speakers_own_words() {
    for (message, expected) in [
        ("[PI_MAP_BYPASS: typo]", true),
        ("[PI_MAP_BYPASS: ] then [PI_MAP_BYPASS:誤字]", true),
        ("<file name=\"a\">x</file> [PI_MAP_BYPASS: typo]", true),
        ("[PI_MAP_BYPASS: \u{200b}\n]", false),
        ("[PI_MAP_BYPASS: never closed", false),
        ("<file name=\"a\"></file>[PI_MAP_BYPASS: typo]</file>", false),
        ("<skill name=\"a\" location=\"b\">\n[PI_MAP_BYPASS: typo]\n</skill>", false),
        (&Cause::Unmapped.guard(), false),
    ] {
        assert_eq!(has_bypass(message), expected, "{message}");
    }
}

#[test]
fn a_block_keeps_its_place_and_never_parts_a_call_from_its_results() {
    for (after, roles, expected) in [
        (0, "system user", 1),
        (0, "user", 0),
        (3, "system user assistant system user assistant", 5),
        (2, "system user assistant toolResult toolResult assistant", 5),
        (9, "system user", 2),
    ] {
        let roles: Vec<_> = roles.split(' ').map(String::from).collect();
        assert_eq!(block("", after).position(&roles), expected, "{after} in {roles:?}");
    }
}

#[test]
fn only_the_whole_block_counts_as_sent() {
    let block = block("start\n\"a\" — b\nend", 0);
    assert!(block.is_in(r#"{"input":"before start\n\"a\" — b\nend"}"#));
    assert!(!block.is_in(r#"{"input":"start\nend"}"#));
}
