//! How each language declares, scopes and reaches its names.

use crate::model::Language;

/// What a language's tokens mean.
pub struct Dialect {
    /// Where a declaration has its type.
    pub annotation: Annotation,
    /// The words before a variable's name, a function's, and a type's.
    pub declarers: &'static [&'static str],
    pub functions: &'static [&'static str],
    pub types: &'static [&'static str],
    /// What stands between a lambda's parameters and its body.
    pub lambda_arrow: &'static str,
    /// What follows the name of an argument.
    pub label: u8,
    /// How a value is written out with its fields, and what follows each field's name.
    pub literals: Literals,
    pub key_mark: u8,
    /// What stands before a name in a string to put its value there, where no bracket of code does.
    pub plain_field: char,
    /// The words for the object whose method is running.
    pub selves: &'static [&'static str],
    /// The method that calling a type runs, besides one with the type's name.
    pub constructor: &'static str,
    /// Which other files' names are in scope without an import.
    pub sharing: Sharing,
    features: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Annotation {
    /// `Type name`
    Before,
    /// `name: Type`
    AfterColon,
    /// `name Type`
    After,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Literals {
    /// `{ key: value }`
    Anonymous,
    /// `Type { key: value }`
    Named,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    None,
    Directory,
    Namespace,
    Everything,
}

/// What a language has or lacks.
#[derive(Clone, Copy)]
pub enum Feature {
    /// Its blocks are known by their indentation.
    Layout,
    /// A line that starts with a bracket or a mark starts a statement.
    StrictLines,
    /// Assigning to a name declares it, throughout its function.
    AssignmentDeclares,
    /// A variable is in scope from the start of its block.
    Hoisting,
    /// It has JavaScript's object literals, destructuring and modules.
    EcmaScript,
    /// `*rest` takes or gives any number of arguments.
    Splats,
    /// A lambda may stand after a call's brackets.
    TrailingLambdas,
    /// A lambda's only parameter may go undeclared, as `it`.
    ImplicitParameter,
    /// `|x| …` is a function.
    Pipes,
    /// `Name(x)` and `Name { x }` may be patterns.
    ConstructorPatterns,
    /// A method's declaration needs no keyword.
    BareMethods,
    /// `*` and `&` may stand between a type and a name.
    Pointers,
    /// Type arguments stand in `[]`.
    SquareGenerics,
    /// A bare name may be a member of the type around it.
    ImplicitSelf,
    /// A variable or field hides no method of its name.
    SeparateCalls,
    /// After a dot, only a method has arguments, and only a field has none.
    StrictMembers,
    /// A type's members may stand in other files.
    DetachedMembers,
    /// Any type may be given methods, a library's too.
    Extensions,
    /// Having an interface's methods implements it.
    ImplicitInterfaces,
    /// Objects get members by assignment, and no compiler checks a use.
    Dynamic,
    /// A field `size` is also `getSize` and `setSize`.
    Accessors,
    /// `[Audit]` names `AuditAttribute`.
    AttributeSuffix,
    /// A test's parameter names a fixture.
    Fixtures,
}

impl Dialect {
    pub fn has(&self, feature: Feature) -> bool {
        self.features & 1 << feature as u32 != 0
    }
}

/// Whether a field and a method of one name are two things in `language`.
pub fn has_separate_calls(language: Language) -> bool {
    of(language).has(Feature::SeparateCalls)
}

macro_rules! features {
    ($($feature:ident)*) => { 0 $(| 1 << Feature::$feature as u32)* };
}

const PLAIN: Dialect = Dialect {
    annotation: Annotation::None,
    declarers: &[],
    functions: &[],
    types: &[],
    lambda_arrow: "",
    label: 0,
    literals: Literals::None,
    key_mark: b':',
    plain_field: '\0',
    selves: &[],
    constructor: "",
    sharing: Sharing::Everything,
    features: 0,
};

const TYPE_FIRST: Dialect = Dialect {
    annotation: Annotation::Before,
    types: &["class", "interface", "enum", "struct", "record", "trait", "mixin", "contract", "library"],
    lambda_arrow: "=>",
    label: b':',
    selves: &["this"],
    sharing: Sharing::Namespace,
    features: features!(BareMethods ImplicitSelf),
    ..PLAIN
};

const TYPE_LAST: Dialect = Dialect {
    annotation: Annotation::AfterColon,
    declarers: &["val", "var"],
    plain_field: '$',
    types: &["class", "interface", "object", "trait", "enum", "struct", "protocol", "actor", "extension"],
    label: b'=',
    selves: &["this"],
    sharing: Sharing::Namespace,
    features: features!(StrictLines ImplicitSelf SeparateCalls DetachedMembers Extensions Accessors TrailingLambdas ImplicitParameter),
    ..PLAIN
};

const SCRIPTED: Dialect = Dialect {
    functions: &["function"],
    label: b'=',
    features: features!(Layout Splats StrictLines AssignmentDeclares Dynamic),
    ..PLAIN
};

/// That of `language`.
pub fn of(language: Language) -> &'static Dialect {
    use Language::*;
    match language {
        TypeScript | JavaScript | Vue | Svelte | Astro | Mdx => &Dialect {
            annotation: Annotation::AfterColon,
            declarers: &["const", "let", "var", "using"],
            functions: &["function"],
            types: &["class", "interface", "enum", "type"],
            lambda_arrow: "=>",
            literals: Literals::Anonymous,
            selves: &["this"],
            constructor: "constructor",
            sharing: Sharing::None,
            features: features!(EcmaScript Hoisting BareMethods Dynamic),
            ..PLAIN
        },
        Python | Notebook => &Dialect {
            annotation: Annotation::AfterColon,
            functions: &["def"],
            types: &["class"],
            selves: &["self", "cls"],
            constructor: "__init__",
            sharing: Sharing::None,
            features: features!(Layout Splats StrictLines AssignmentDeclares SquareGenerics Dynamic Fixtures),
            ..SCRIPTED
        },
        Go => &Dialect {
            annotation: Annotation::After,
            declarers: &["var", "const"],
            functions: &["func"],
            types: &["type"],
            literals: Literals::Named,
            sharing: Sharing::Directory,
            features: features!(StrictLines SquareGenerics DetachedMembers ImplicitInterfaces),
            ..PLAIN
        },
        Rust => &Dialect {
            annotation: Annotation::AfterColon,
            declarers: &["let"],
            functions: &["fn"],
            types: &["struct", "enum", "trait", "union", "type"],
            literals: Literals::Named,
            plain_field: '{',
            selves: &["self", "Self"],
            sharing: Sharing::None,
            features: features!(Pipes ConstructorPatterns SeparateCalls StrictMembers DetachedMembers),
            ..PLAIN
        },
        C | Cpp | Arduino | ObjectiveC => &Dialect {
            lambda_arrow: "",
            label: 0,
            sharing: Sharing::Everything,
            features: features!(BareMethods Pointers ImplicitSelf DetachedMembers),
            ..TYPE_FIRST
        },
        Java | Groovy => &Dialect {
            lambda_arrow: "->",
            label: b'=',
            features: features!(BareMethods ImplicitSelf SeparateCalls Accessors),
            ..TYPE_FIRST
        },
        CSharp => &Dialect {
            literals: Literals::Named,
            key_mark: b'=',
            features: features!(BareMethods ImplicitSelf DetachedMembers Extensions AttributeSuffix),
            ..TYPE_FIRST
        },
        Dart | Solidity => &Dialect {
            plain_field: '$',
            constructor: "constructor",
            sharing: Sharing::Everything,
            features: features!(BareMethods ImplicitSelf DetachedMembers Extensions),
            ..TYPE_FIRST
        },
        Php => &Dialect {
            functions: &["function", "fn"],
            lambda_arrow: "",
            selves: &["$this", "self", "static"],
            constructor: "__construct",
            features: features!(AssignmentDeclares SeparateCalls StrictMembers Dynamic),
            ..TYPE_FIRST
        },
        Kotlin => &Dialect {
            functions: &["fun", "constructor"],
            lambda_arrow: "->",
            constructor: "constructor",
            ..TYPE_LAST
        },
        Scala => &Dialect { functions: &["def"], lambda_arrow: "=>", ..TYPE_LAST },
        Swift => &Dialect {
            declarers: &["let", "var"],
            functions: &["func", "init"],
            label: b':',
            selves: &["self", "Self"],
            constructor: "init",
            sharing: Sharing::Everything,
            ..TYPE_LAST
        },
        Zig => &Dialect {
            annotation: Annotation::AfterColon,
            declarers: &["const", "var"],
            functions: &["fn"],
            sharing: Sharing::None,
            features: features!(Pipes ImplicitSelf),
            ..PLAIN
        },
        Ruby => &Dialect {
            functions: &["def"],
            types: &["class", "module"],
            label: b':',
            selves: &["self"],
            constructor: "initialize",
            features: features!(Layout Splats StrictLines AssignmentDeclares Pipes ImplicitSelf DetachedMembers Dynamic),
            ..SCRIPTED
        },
        Elixir => &Dialect {
            functions: &["def", "defp", "defmacro", "defmacrop", "fn"],
            label: b':',
            literals: Literals::Named,
            features: features!(Layout Splats StrictLines AssignmentDeclares ImplicitSelf SeparateCalls Dynamic),
            ..SCRIPTED
        },
        Lua => &Dialect {
            declarers: &["local"],
            label: 0,
            selves: &["self"],
            features: features!(Layout Splats StrictLines DetachedMembers Dynamic),
            ..SCRIPTED
        },
        R | Julia => &SCRIPTED,
        Bash | Shells | PowerShell => &Dialect { plain_field: '$', ..PLAIN },
        _ => &PLAIN,
    }
}

/// Whether `word` is a keyword that an expression or a type may follow, in the languages that have it.
#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(word,
        "and" | "as" | "assert" | "await" | "case" | "defer" | "do" | "echo" | "elif" | "else" | "elsif" | "except"
        | "extends" | "for" | "foreach" | "go" | "goto" | "guard" | "if" | "implements" | "import" | "in" | "instanceof"
        | "is" | "keyof" | "let" | "const" | "match" | "move" | "mut" | "namespace" | "new" | "not" | "of" | "or" | "out"
        | "package" | "permits" | "raise" | "range" | "ref" | "return" | "satisfies" | "sizeof" | "switch"
        | "synchronized" | "throw" | "throws" | "try" | "typeof" | "unless" | "until" | "using" | "when" | "where"
        | "while" | "with" | "yield")
}

/// Whether `word` may stand before a name that is being declared, and says nothing of its type.
#[rustfmt::skip]
pub fn is_modifier(word: &str) -> bool {
    matches!(word,
        "abstract" | "async" | "declare" | "final" | "get" | "mut" | "override" | "private" | "protected" | "public"
        | "readonly" | "ref" | "set" | "static")
}
