; Everything is a call, so declarations are told by their first word.
(call target: (identifier) @_word (arguments . [(alias) (dot)] @import) (#any-of? @_word "alias" "require"))
(call target: (identifier) @_word (arguments (keywords (pair value: (alias) @alias))) (#any-of? @_word "alias" "require"))
(call target: (identifier) @_word (arguments . (alias) @import.namespace) (#any-of? @_word "import" "use"))

(call target: (identifier) @_word (arguments . (alias) @name) (#any-of? @_word "defmodule" "defprotocol")) @module
(call target: (identifier) @_word (arguments . (alias) @name) (#eq? @_word "defimpl")) @extension
(call target: (identifier) @_word
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name (arguments) @parameters)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @parameters)] operator: "when")])
  (#any-of? @_word "def" "defp" "defdelegate" "defguard" "defguardp" "defn" "defnp")) @function
(call target: (identifier) @_word
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name (arguments) @parameters)
    (binary_operator left: (call target: (identifier) @name (arguments) @parameters) operator: "when")])
  (#any-of? @_word "defmacro" "defmacrop")) @macro
(unary_operator (call target: (identifier) @_word
  (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_word "type" "typep" "opaque")) @type
(unary_operator (call target: (identifier) @_word
  (arguments [
    (binary_operator left: (call target: (identifier) @name (arguments) @parameters))
    (binary_operator left: (binary_operator left: (call target: (identifier) @name (arguments) @parameters)))]))
  (#any-of? @_word "callback" "macrocallback")) @function
(call target: (identifier) @_word
  (arguments [(list [(atom) @name @variable (keywords (pair key: (_) @name) @variable)]) (keywords (pair key: (_) @name) @variable)])
  (#any-of? @_word "defstruct" "defexception"))
; The fields of an Ecto schema.
(call target: (identifier) @_word (arguments . (atom) @name)
  (#any-of? @_word "field" "belongs_to" "has_one" "has_many" "many_to_many" "embeds_one" "embeds_many")) @variable
(call target: (identifier) @private (#any-of? @private "defp" "defmacrop" "defguardp" "defnp" "typep"))
(unary_operator (call target: (identifier) @_word (arguments (alias) @base)) (#eq? @_word "behaviour"))
; Attributes and types are written as calls too.
(unary_operator operator: "@" operand: (call target: (identifier) @inert))
(unary_operator (call target: (identifier) @_word)
  (#any-of? @_word "spec" "type" "typep" "opaque" "callback" "macrocallback")) @inert
(unary_operator (call target: (identifier) @_word) (#any-of? @_word "spec" "impl")) @prefix

(call target: (dot right: (identifier)) @call (arguments))
(call target: (identifier) @call
  (#not-any-of? @call "def" "defp" "defmodule" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defstruct"
    "defexception" "defimpl" "defprotocol" "alias" "require" "import" "use" "if" "unless" "case" "cond" "with" "for"
    "try" "receive" "quote" "unquote" "raise"
    "field" "belongs_to" "has_one" "has_many" "many_to_many" "embeds_one" "embeds_many"))
(call target: (identifier) @_word (arguments . (alias) @raise) (#eq? @_word "raise"))
(alias) @use
(unary_operator (call target: (identifier) @_word (arguments [(string) (sigil)] @doc)) (#any-of? @_word "doc" "typedoc"))
(unary_operator (call target: (identifier) @_word (arguments [(string) (sigil)] @doc.inner)) (#eq? @_word "moduledoc"))
(comment) @comment
