(variable_declaration . (identifier) @alias
  (builtin_function (builtin_identifier) @_word (arguments (string) @name)) . (#eq? @_word "@import")) @import.module
(variable_declaration . (identifier) @alias
  (field_expression object: (builtin_function (builtin_identifier) @_word (arguments (string) @name)) member: (_) @binding.member) .
  (#eq? @_word "@import")) @import.module
(using_namespace_declaration (builtin_function (arguments (string) @name))) @import.open
(builtin_function (builtin_identifier) @_word (arguments (string) @name) (#eq? @_word "@import")) @import.module
(variable_declaration "pub" @reexport)
(using_namespace_declaration "pub" @reexport)

(variable_declaration . (identifier) @name [(struct_declaration) (union_declaration) (opaque_declaration)] .) @struct
(variable_declaration . (identifier) @name [(enum_declaration) (error_set_declaration)] .) @enum
(variable_declaration "const" . (identifier) @name) @constant
(variable_declaration "var" . (identifier) @name) @variable
; A function that returns a type is how a generic one is declared.
(function_declaration name: (_) @name type: (builtin_type "type")) @struct
(function_declaration name: (_) @name) @function
(enum_declaration (container_field name: (_) @name) @constant)
(container_field name: (_) @name) @field
(error_set_declaration (identifier) @name @constant @public)
(block (variable_declaration) @local)
[(test_declaration) (comptime_declaration)] @local

[(source_file) (struct_declaration) (union_declaration) (enum_declaration) (opaque_declaration)] @closed
["pub" "export"] @public
(container_field name: (_) @public)

(parameters) @parameters
(function_declaration type: (_) @returns)
(variable_declaration type: (_) @returns)
(container_field type: (_) @returns)

(call_expression function: (_) @call)
(return_expression (error_type (identifier) @raise))
(field_expression object: (identifier)) @member
(comment) @comment
