(call function: (identifier) @_word arguments: (arguments . (argument value: (string) @include))
  (#any-of? @_word "source" "sys.source"))
(call function: (identifier) @_word arguments: (arguments . (argument value: [(identifier) (string)] @name))
  (#any-of? @_word "library" "require")) @import.module

(binary_operator lhs: [(identifier) (string)] @name operator: ["<-" "=" "<<-"] rhs: (function_definition)) @function
(binary_operator lhs: (identifier) @name operator: ["<-" "="]
  rhs: (call function: [(identifier) @_word (namespace_operator rhs: (_) @_word)])
  (#any-of? @_word "R6Class" "setRefClass" "setClass" "ggproto" "new_class")) @class
(program (binary_operator lhs: [(identifier) (string)] @name operator: ["<-" "=" "<<-"]) @variable)
(program (call function: (identifier) @_word arguments: (arguments . (argument value: (string) @name))
  (#any-of? @_word "setClass" "setRefClass" "setClassUnion")) @class)
(program (call function: (identifier) @_word arguments: (arguments . (argument value: (string) @name))
  (#any-of? @_word "setGeneric" "setMethod")) @function)
(program (call function: (_) @_word (#not-match? @_word "^set[A-Z]")) @local)
(argument name: (identifier) @name value: (function_definition)) @function
(argument name: (identifier) @_word value: (call arguments: (arguments (argument name: (identifier) @name) @variable))
  (#any-of? @_word "public" "private" "fields" "slots" "representation"))
(argument name: (identifier) @_word value: (call) @group @closed (#eq? @_word "private"))

(parameters) @parameters
(argument name: (identifier) @_word value: (identifier) @base (#eq? @_word "inherit"))

(call function: (_) @call (#not-any-of? @call "c" "list" "return" "library" "require" "source"))
(argument value: (identifier) @use.any)
(extract_operator lhs: (identifier) @use)
(comment) @comment
