(package_clause name: (_) @name) @namespace
(package_object name: (_) @name) @namespace
(import_declaration) @import

(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(simple_enum_case name: (_) @name) @constant
(full_enum_case name: (_) @name) @class
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(val_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @variable
(var_definition pattern: (identifier) @name) @variable
(val_declaration name: (_) @name) @variable
(var_declaration name: (_) @name) @variable
(given_definition name: (_) @name) @variable
(class_parameter ["val" "var"] name: (_) @name) @variable
(class_definition "case" (class_parameters (class_parameter name: (_) @name) @variable))
[(block) (instance_expression) (lambda_expression) (case_block) (given_definition !name)] @local

; `private[package]` is open to other files.
((access_modifier) @private (#any-of? @private "private" "private[this]"))

(function_definition (parameters) @parameters)
(function_declaration (parameters) @parameters)
(function_definition return_type: (_) @returns)
(function_declaration return_type: (_) @returns)
(val_definition type: (_) @returns)
(var_definition type: (_) @returns)
(val_declaration type: (_) @returns)
(class_parameter type: (_) @returns)
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)

(call_expression function: [(identifier) (field_expression)] @call)
(generic_function function: (_) @call)
(instance_expression [(type_identifier) @call (stable_type_identifier) @call (generic_type type: (_) @call)])
(throw_expression [(instance_expression . (_) @raise) (call_expression) @raise])
[(identifier) (type_identifier) (stable_type_identifier)] @use
((annotation) @entry (#eq? @entry "@main"))
(object_definition (extends_clause (type_identifier) @entry (#eq? @entry "App")))
[(comment) (block_comment)] @comment
