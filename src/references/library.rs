//! What the standard libraries' containers do with the types that they hold. The languages agree closely enough on
//! these names for one table to serve all.

/// What a library's generic type is.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    /// Its argument's members are reached through it.
    Transparent,
    /// It holds one value, or none.
    Wrapper,
    /// Its arguments are keys and values.
    Map,
    /// Each argument is that of one place.
    Tuple,
    /// It holds many of its first argument.
    Sequence,
    /// Anything else. It is taken for a sequence, but may have any member.
    Other,
}

/// What a library's function or method gives, from its receiver or else its first argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// That value itself.
    Same,
    /// What a wrapper holds. Anything else stays as it is.
    Unwrapped,
    Element,
    /// A sequence of its elements, keys or entries.
    Elements,
    Keys,
    Entries,
    /// Each element with its position.
    Numbered,
    /// What the function that it is given returns, for each element.
    Mapped,
    /// What the function that it is given returns.
    Computed,
    /// A wrapper of it.
    Held,
    /// It, and a function that changes it.
    State,
}

#[rustfmt::skip]
const SEQUENCE_ENDINGS: [&str; 12] = [
    "Array", "Collection", "Deque", "Enumerable", "Generator", "Iterable", "Iterator", "List", "Queue", "Sequence", "Set",
    "Stream",
];

/// The names that stand for any list and any tuple.
pub const LIST: &str = "[]";
pub const TUPLE: &str = "tuple";

#[rustfmt::skip]
pub fn container(name: &str) -> Container {
    match name {
        "Annotated" | "Arc" | "Awaitable" | "Awaited" | "Box" | "ClassVar" | "Cow" | "Final" | "LazyLock" | "Lazy"
        | "ManuallyDrop" | "MutexGuard" | "NonNullable" | "Nullable" | "Omit" | "Partial" | "Pick" | "Pin" | "Rc"
        | "Readonly" | "RefMut" | "Required" | "RwLockReadGuard" | "RwLockWriteGuard" | "Type" | "shared_ptr" | "type"
        | "unique_ptr" | "QPointer" | "QSharedPointer" | "PropsWithChildren" => Container::Transparent,
        "AtomicReference" | "Cell" | "Class" | "CompletableFuture" | "Future" | "Mutex" | "OnceCell" | "OnceLock"
        | "Option" | "Optional" | "Promise" | "PromiseLike" | "Ref" | "RefCell" | "Result" | "RwLock" | "Supplier"
        | "Task" | "ThreadLocal" | "ValueTask" | "Weak" | "WeakReference" | "optional" => Container::Wrapper,
        "Record" | "dict" | "defaultdict" | "map" | "unordered_map" => Container::Map,
        "Entry" | "KeyValuePair" | "Pair" | "Tuple" | "pair" | TUPLE => Container::Tuple,
        _ if ["Map", "Mapping", "Dict", "Dictionary"].iter().any(|end| name.ends_with(end)) => Container::Map,
        LIST | "Vec" | "VecDeque" | "deque" | "frozenset" | "list" | "set" | "vector" => Container::Sequence,
        _ if SEQUENCE_ENDINGS.iter().any(|end| name.ends_with(end)) => Container::Sequence,
        _ => Container::Other,
    }
}

#[rustfmt::skip]
pub fn effect(name: &str) -> Option<Effect> {
    Some(match name {
                // The functions of frameworks.
        "ForeignKey" | "OneToOneField" | "GetRequiredService" | "cast" | "createContext" | "default" | "forwardRef"
        | "from" | "get_object_or_404" | "inject" | "markRaw" | "memo" | "mock" | "observer" | "reactive" | "resolve"
        | "shallowReactive" | "toRaw" | "useCallback" | "useContext" | "valueOf" => Effect::Same,
        "Ok" | "Some" | "OrderBy" | "ToArray" | "ToList" | "Where" | "all" | "append" | "as_deref" | "as_deref_mut"
        | "as_mut" | "as_ref" | "as_slice" | "chain" | "clone" | "cloned" | "collect" | "concat" | "context" | "copied"
        | "copy" | "deepcopy" | "distinct" | "drain" | "exclude" | "filter" | "flat" | "flatten" | "freeze"
        | "into_iter" | "iter" | "iter_mut" | "iterator" | "limit" | "list" | "make" | "map_err" | "new" | "ok" | "ok_or"
        | "ok_or_else" | "or" | "or_else" | "order_by" | "par_iter" | "peekable" | "prefetch_related" | "requireNonNull"
        | "rev" | "reverse" | "reversed" | "select_related" | "set" | "skip" | "skip_while" | "slice" | "sort" | "sorted"
        | "splice" | "stream" | "structuredClone" | "take" | "take_while" | "toList" | "toSorted" | "to_owned" | "to_vec"
        | "with_context" => Effect::Same,
        "await" | "borrow" | "borrow_mut" | "current" | "expect" | "get_or_init" | "into_inner" | "lock" | "orElse"
        | "orElseGet" | "orElseThrow" | "read" | "unwrap" | "unwrap_or" | "unwrap_or_default" | "unwrap_or_else"
        | "upgrade" | "value" | "write" => Effect::Unwrapped,
        "First" | "FirstOrDefault" | "Last" | "Single" | "SingleOrDefault" | "at" | "back" | "computeIfAbsent" | "entry"
        | "find" | "findAny" | "findFirst" | "findLast" | "first" | "firstOrNull" | "first_mut" | "front" | "get"
        | "getFirst" | "getLast" | "getOrDefault" | "get_mut" | "last" | "last_mut" | "max" | "max_by_key" | "min"
        | "min_by_key" | "next" | "nth" | "peek" | "poll" | "pop" | "pop_back" | "pop_front" | "popleft" | "recv"
        | "remove" | "setdefault" | "shift" => Effect::Element,
        "Values" | "into_values" | "values" | "values_mut" => Effect::Elements,
        "Keys" | "keySet" | "keys" => Effect::Keys,
        "entries" | "entrySet" | "items" => Effect::Entries,
        "enumerate" => Effect::Numbered,
        "Select" | "and_then" | "compactMap" | "filter_map" | "find_map" | "flatMap" | "flat_map" | "map" | "mapNotNull"
        | "then" => Effect::Mapped,
        "computed" | "useMemo" => Effect::Computed,
        "ref" | "shallowRef" | "useRef" => Effect::Held,
        "useState" => Effect::State,
        _ => return None,
    })
}

/// The methods of a pair, each with the place that it gives.
pub const PLACES: [(&str, usize); 6] =
    [("getKey", 0), ("getValue", 1), ("Key", 0), ("Value", 1), ("first", 0), ("second", 1)];

/// The methods that hand their function the result so far, and then an element.
pub const FOLDS: [&str; 4] = ["reduce", "fold", "try_fold", "Aggregate"];

/// The methods that hand their function two elements.
pub const COMPARISONS: [&str; 6] = ["sort", "toSorted", "sort_by", "sort_unstable_by", "max_by", "min_by"];

/// The methods that hand their function an error, or nothing.
pub const RECOVERIES: [&str; 6] =
    ["catch", "inspect_err", "map_err", "ok_or_else", "or_else", "unwrap_or_else"];

/// The methods that put their argument into a container.
pub const INSERTIONS: [&str; 6] = ["add", "append", "insert", "push", "set", "unshift"];

/// The annotations that leave a type to be inferred, or say that it may be anything.
pub const UNTYPED: [&str; 15] = [
    "Any", "TypeVar", "Object", "_", "any", "auto", "const", "def", "dynamic", "final", "mixed", "object",
    "unknown", "var", "void",
];

/// The types that add nothing to a union.
pub const EMPTY: [&str; 6] = ["None", "false", "never", "nil", "null", "undefined"];

/// Whether `name` is so particular that no library is likely to have it too: it has several words.
pub fn is_distinctive(name: &str) -> bool {
    let name = name.trim_matches('_');
    let has_hump =
        name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    (has_hump || name.contains('_')) && effect(name).is_none() && !COMMON.contains(&name)
}

/// Whether every object has a member called `name`, or gets one when it is derived.
pub fn is_universal(name: &str) -> bool {
    const MEMBERS: [&str; 12] = [
        "Equals",
        "GetHashCode",
        "ToString",
        "clone",
        "copy",
        "equals",
        "hash",
        "hashCode",
        "inspect",
        "toString",
        "to_s",
        "valueOf",
    ];
    MEMBERS.contains(&name) || name.starts_with("__") && name.ends_with("__")
}

/// Whether the standard libraries are known to have a member called `name`.
pub fn is_common(name: &str) -> bool {
    effect(name).is_some() || COMMON.contains(&name) || INSERTIONS.contains(&name) || name.len() <= 5
}

/// Names of several words that standard libraries give their members.
#[rustfmt::skip]
const COMMON: [&str; 44] = [
    "ToString", "addAll", "addEventListener", "as_bytes", "as_str", "className", "compareTo", "containsKey",
    "contains_key", "endsWith", "ends_with", "forEach", "for_each", "from_str", "getClass", "getKey", "getMessage",
    "getName", "getType", "getValue", "hasNext", "hashCode", "indexOf", "isEmpty", "is_empty", "is_none", "is_some",
    "onChange", "onClick", "push_str", "setValue", "startsWith", "starts_with", "toArray", "toJSON", "toString",
    "to_string", "valueOf", "with_capacity", "IsZero", "WriteString", "ServeHTTP", "MarshalJSON", "UnmarshalJSON",
];
