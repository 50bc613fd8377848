(import_directive source: (_) @name) @import.module
(import_directive source: (_) @name !import_name !alias) @import.open
(import_directive import_name: (_) @binding)
(import_directive alias: (_) @alias)
; What a file imports whole, those that import it see too.
(import_directive "import" @reexport !import_name !alias)

(contract_declaration name: (_) @name) @class
(library_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(struct_declaration name: (_) @name) @struct
(enum_declaration name: (_) @name) @enum
(enum_value) @name @constant
(user_defined_type_definition name: (_) @name) @type
(error_declaration name: (_) @name) @type
(event_definition name: (_) @name) @function
(function_definition name: (_) @name) @function
(modifier_definition name: (_) @name) @function
(constructor_definition "constructor" @name) @function
(fallback_receive_definition ["receive" "fallback"] @name) @function
(state_variable_declaration name: (_) @name) @variable
(constant_variable_declaration name: (_) @name) @constant
(struct_member name: (_) @name) @variable

; A function's visibility follows its name.
(function_definition name: (_) @private (visibility "private"))
(state_variable_declaration (visibility "private") @private)
"constant" @readonly

(function_definition (parameter) @parameter)
(modifier_definition (parameter) @parameter)
(constructor_definition (parameter) @parameter)
(event_parameter) @parameter
(return_type_definition "returns" . "(" . (parameter) @returns . ")")
(state_variable_declaration type: (_) @returns)
(constant_variable_declaration type: (_) @returns)
(struct_member type: (_) @returns)
(inheritance_specifier ancestor: (_) @base)

(call_expression function: (_) @call)
(emit_statement name: (_) @call)
(modifier_invocation (identifier) @call)
(revert_statement error: (_) @raise)
(identifier) @use
(member_expression object: (identifier)) @member
(comment) @comment
