//! Judges whether a paragraph says what something is, and strips it down to that sentence.

use crate::text;

const MIN_WORDS: usize = 3;
/// For scripts that put no spaces between words.
const MIN_IDEOGRAPHS: usize = 6;

pattern!(
    /// Images, emoji codes, substitutions, footnote marks and anchors.
    DECORATION = concat!(
        r"!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?|(?:^| ):[a-z0-9_+-]+:(?: |$)|\|[A-Za-z][A-Za-z0-9_ -]*\|_*|",
        r"image::?[^\[ ]+\[[^\]]*\]|\[\^[^\]]*\]| ?\[[#0-9]+\]_|\{ ?[#:][^}]*\}|<!--[^>]*-->"
    )
);
pattern!(
    /// A link in any of the markups; the one group that matches is its text.
    LINK = concat!(
        r"\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])|(?s:<a[ \n][^>]*>(.*?)</a>)|",
        r"(?::[a-z:]+:)?`([^`<]+?) ?<[^`]*>`_*|`([^`]+)`_+|(?:https?://|link:|xref:)[^\[ ]+\[([^\]]*)\]"
    )
);
pattern!(
    /// Markup around text; the one group that matches, if any, is the text.
    INLINE = concat!(
        r"(?::[a-z:]+:)?`+~?([^`]+)`+|</?[a-z][a-z0-9]*(?:[ \n][^>]*)?/?>|\*\*|\*([^* ][^*]*)\*|",
        r"(?-u:\b)__?([^_ ][^_]*)__?(?-u:\b)|\[([^\[\]!]+)\]|\\([_*#.-])|([A-Za-z])_(?-u:\b)"
    )
);
pattern!(
    /// Notices, news, instructions and template leftovers.
    FILLER = concat!(
        r"(?i-u)^(?:\[!|(?:note|warning|important|caution|tip|attention|notice|update|news|new|status|version|",
        r"date|docs|documentation|website|homepage|source code)s? ?[:!-]|(?:note that|see|please|for more|for the|for a|",
        r"for details|to|if|when|once|before|after|first,|then|now|also|you|your|we're|we are|i|run|install|read|visit|",
        r"check out|click|go to|follow|join|make sure|looking for|learn more|want|verify|based on|nothing to|welcome|thanks?|special thanks|english|",
        r"contents|table of contents|last updated|here|below|let's|in order to|as of|it|they|however,|refer to|",
        r"it's|don't forget|remember to|be sure to|more information|available (?:at|in|on))(?: |$))|https?://|www\.|\{\{|\{%|sponsor|\bdonat|\bdiscord server|",
        r"bootstrapped with|this template (?:should|provides)|was generated (?:with|by|using)|more examples of|",
        r"all notable changes|is (?:now )?(?:out|released)\b|(?:has|have) (?:been released|moved)|lorem ipsum|",
        r"\bthe following$|as follows$|documentation is available|can be found|work in progress|translations?:|",
        r"^hello[ ,!]|was initiali[sz]ed from|^\(c\)|^\./|\bsudo | -[a-z] "
    )
);

pattern!(
    /// The words that only the list after them completes.
    DANGLING = r",? (?:and )?(?:offering|featuring|including|providing|supporting|with|(?:that|which) [a-z]+)$"
);

/// The opening sentence of `paragraph` if it is a description, rather than links, a notice or a lead-in.
pub(super) fn sentence(paragraph: &str) -> Option<String> {
    let text = plain(paragraph);
    let sentence = text::first_sentence(&text);
    let opens_list = text.strip_suffix(':') == Some(&sentence);
    let is_lead_in =
        opens_list && ![" is a", " contains ", " provides "].iter().any(|verb| sentence.contains(verb));
    let sentence = if opens_list { DANGLING.replace(&sentence, ".").into_owned() } else { sentence };
    (is_informative(&sentence) && !is_lead_in && !sentence.ends_with('?')).then_some(sentence)
}

/// Whether `sentence` has the form of a definition, and so holds up away from the top of its document.
pub(super) fn is_definition(sentence: &str) -> bool {
    pattern!(
        DEFINITION = r"^(?:An?|This) | (?:is (?:an?|the)|provides|contains|implements|lets you|makes it) "
    );
    DEFINITION.is_match(sentence) || !sentence.is_ascii()
}

/// Whether `paragraph` has words of its own, unlike a row of badges or links.
pub(super) fn has_text(paragraph: &str) -> bool {
    let bare = DECORATION.replace_all(paragraph, " ");
    has_words(&plain(&LINK.replace_all(&bare, " ")))
}

/// Whether `sentence` is long enough to say something, and is no notice or instruction.
pub(super) fn is_informative(sentence: &str) -> bool {
    const NOTICES: [&str; 6] = ["注意", "注：", "提示", "警告", "Примечание", "Внимание"];
    has_words(sentence)
        && !FILLER.is_match(sentence)
        && !NOTICES.iter().any(|notice| sentence.starts_with(notice))
}

/// `markup` as one line of plain words.
pub(super) fn plain(markup: &str) -> String {
    const ENTITIES: [(&str, &str); 8] = [
        ("&nbsp;", " "),
        ("&middot;", "·"),
        ("&bull;", "·"),
        ("&mdash;", "—"),
        ("&ndash;", "–"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ];
    let mut text = markup.replace('\n', " ");
    if text.contains(['[', '<', '`', '*', '_', ':', '|', '{', '\\']) {
        let bare = DECORATION.replace_all(&text, " ");
        text = INLINE.replace_all(&LINK.replace_all(&bare, "$1$2$3$4$5"), "$1$2$3$4$5$6").into_owned();
    }
    if text.contains('&') {
        text = ENTITIES.iter().fold(text, |text, (entity, plain)| text.replace(entity, plain));
    }
    text.retain(|c| !is_emoji(c));
    text.trim_matches('=').split_whitespace().collect::<Vec<_>>().join(" ")
}

fn has_words(text: &str) -> bool {
    let words = text.split(' ').filter(|word| word.contains(char::is_alphabetic));
    let ideographs = text.chars().filter(|&c| c >= '\u{3040}' && c.is_alphabetic());
    words.count() >= MIN_WORDS || ideographs.count() >= MIN_IDEOGRAPHS
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
}
