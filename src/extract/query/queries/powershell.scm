(command (command_invokation_operator) command_name: (_) @include (#match? @include "(?i)\\.ps1"))
(command command_name: (command_name) @_word
  command_elements: (command_elements [(generic_token) (array_literal_expression)] @include)
  (#match? @_word "^(?i:import-module)$"))
(command command_name: (command_name) @_word command_elements: (command_elements (generic_token) @include .)
  (#eq? @_word "using"))

(function_statement (function_name) @name) @function
(class_statement . (simple_name) @name) @class
(class_statement ":" (simple_name) @base)
(class_method_definition (simple_name) @name) @function
(class_property_definition (variable) @name) @variable
(enum_statement (simple_name) @name) @enum
(enum_member (simple_name) @name) @constant
((class_attribute) @private (#match? @private "^(?i:hidden)$"))

(script_parameter (variable) @parameter)
(class_method_parameter) @parameter
(class_method_definition (type_literal (type_spec) @returns))
(class_property_definition (type_literal (type_spec) @returns))

(command_name) @call
(invokation_expression (member_name) @call)
(type_name) @use
(function_statement (comment) @doc.inner (#match? @doc.inner "^<#"))
(comment) @comment
