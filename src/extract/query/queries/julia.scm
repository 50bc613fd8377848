(call_expression . (identifier) @_word (argument_list . (string_literal) @include.relative .) (#eq? @_word "include"))
(using_statement [(identifier) @import (scoped_identifier) @import (import_path (_) @import) (selected_import . (_) @import)])
(import_statement [(identifier) @import (scoped_identifier) @import (import_path (_) @import) (selected_import . (_) @import) (import_alias) @import])

; A module's names are those of all the files that it includes, so its own stay at the top level too.
(module_definition name: (_) @name @module)
(struct_definition (type_head [
  (identifier) @name
  (parametrized_type_expression . (identifier) @name)
  (binary_expression . [(identifier) @name (parametrized_type_expression . (identifier) @name)])])) @struct
(abstract_definition (type_head [
  (identifier) @name
  (parametrized_type_expression . (identifier) @name)
  (binary_expression . [(identifier) @name (parametrized_type_expression . (identifier) @name)])])) @type
(primitive_definition (type_head [(identifier) @name (binary_expression . (identifier) @name)])) @type
(type_head (binary_expression (_) @base .))
(struct_definition [
  (identifier) @name @variable
  (typed_expression . (identifier) @name (_) @returns .) @variable
  (assignment . [(identifier) @name (typed_expression . (identifier) @name)]) @variable])
(macro_definition (signature (call_expression . (identifier) @name (argument_list) @parameters))) @macro
(function_definition (signature [
  (identifier) @name
  (field_expression) @name
  (call_expression . (_) @name (argument_list) @parameters)
  (typed_expression . (call_expression . (_) @name (argument_list) @parameters) (_) @returns .)
  (where_expression . (call_expression . (_) @name (argument_list) @parameters))
  (where_expression . (_ . (call_expression . (_) @name (argument_list) @parameters)))])) @function
(assignment . [
  (call_expression . (_) @name (argument_list) @parameters)
  (typed_expression . (call_expression . (_) @name (argument_list) @parameters))
  (where_expression . (call_expression . (_) @name (argument_list) @parameters))
  (where_expression . (_ . (call_expression . (_) @name (argument_list) @parameters)))]) @function
(const_statement (assignment . [
  (identifier) @name
  (operator) @name
  (typed_expression . (identifier) @name)
  (parametrized_type_expression . (identifier) @name)])) @constant
(macrocall_expression (macro_identifier) @_word (macro_argument_list . [(identifier) @name (typed_expression . (identifier) @name)])
  (#eq? @_word "@enum")) @enum
(macrocall_expression (macro_identifier) @_word
  (macro_argument_list (_) . [
    (identifier) @name @constant
    (assignment . (identifier) @name) @constant
    (compound_statement [(identifier) @name @constant (assignment . (identifier) @name) @constant])])
  (#eq? @_word "@enum"))
[(let_statement) (do_clause) (quote_statement) (for_statement)] @local
((macrocall_expression (macro_identifier) @_word) @local (#eq? @_word "@testset"))

(call_expression . [(identifier) (field_expression)] @call (#not-any-of? @call "include" "throw"))
(broadcast_call_expression . (_) @call)
(macro_identifier (identifier) @call (#not-any-of? @call "enum" "inline" "inbounds" "kwdef"))
(call_expression . (identifier) @_word (argument_list . (call_expression) @raise) (#eq? @_word "throw"))
(identifier) @use
((string_literal) @doc . [(function_definition) (macro_definition) (struct_definition) (abstract_definition) (module_definition) (const_statement) (macrocall_expression) (assignment . (call_expression))])
[(line_comment) (block_comment)] @comment
