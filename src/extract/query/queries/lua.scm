(assignment_statement (variable_list . (identifier) @alias)
  (expression_list . (function_call name: (identifier) @_word (arguments . (string content: (_) @name) .)))
  (#eq? @_word "require")) @import.module
(assignment_statement (variable_list . (identifier) @alias)
  (expression_list . (dot_index_expression
    table: (function_call name: (identifier) @_word (arguments . (string content: (_) @name) .))
    field: (_) @binding.member))
  (#eq? @_word "require")) @import.module
(function_call name: (identifier) @_word (arguments . (string content: (_) @name) .)
  (#any-of? @_word "require" "dofile")) @import.module

(function_declaration name: (method_index_expression) @name) @method
(function_declaration name: (_) @name) @function
(assignment_statement (variable_list . [(identifier) (dot_index_expression)] @name) (expression_list . (function_definition))) @function
(assignment_statement (variable_list . [(identifier) (dot_index_expression)] @name)
  (expression_list . (table_constructor (field name: (identifier) value: (function_definition))))) @class
(field name: (identifier) @name value: (function_definition)) @function
(chunk (assignment_statement (variable_list . [(identifier) (dot_index_expression)] @name)) @variable)
(chunk (variable_declaration (assignment_statement (variable_list . (identifier) @name)) @variable))
(function_call (arguments (function_definition) @local))
(chunk (function_call (arguments) @local))

(function_declaration "local" @private)
(variable_declaration (assignment_statement (variable_list . (identifier) @private)))
(chunk (return_statement (expression_list . [
  (identifier) @default.name
  (function_call (arguments . (identifier) @default.name))
  (table_constructor (field value: (identifier) @public.name))])))

(parameters) @parameters
(function_call name: (_) @call (#not-eq? @call "require"))
(dot_index_expression table: (identifier)) @member
(comment) @comment
