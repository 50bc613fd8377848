(import_specification uri: (_) @name) @import.module
(import_specification uri: (_) @name !alias) @import.open
(import_specification alias: (_) @alias)
(library_export uri: (_) @name) @import.open
; A library and its parts are one scope.
(part_directive "part" @reexport uri: (_) @name) @import.open
(part_of_directive (uri) @name) @import.open

(class_declaration name: (_) @name) @class
(class_declaration (mixin_application_class . (identifier) @name)) @class
(mixin_declaration name: (_) @name) @trait
(extension_declaration name: (_) @name) @class
(extension_declaration !name class: (_) @name) @extension @closed
(extension_type_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @enum
(enum_entry name: (_) @name) @constant
(type_alias (type_identifier) @name) @type

(function_declaration signature: (_ name: (_) @name)) @function
(external_function_declaration signature: (_ name: (_) @name)) @function
(getter_declaration signature: (_ name: (_) @name)) @variable
(setter_declaration signature: (_ name: (_) @name)) @variable
(method_declaration (method_signature [(getter_signature name: (_) @name) (setter_signature name: (_) @name)])) @variable
(method_declaration (method_signature (_ (identifier) @name . parameters: (_)))) @function
(method_declaration (method_signature (operator_signature operator: (_) @name))) @function
(member_declaration (declaration [(getter_signature name: (_) @name) (setter_signature name: (_) @name)])) @variable
(member_declaration (declaration (_ (identifier) @name . parameters: (_)))) @function
(member_declaration (declaration (_ [(static_final_declaration name: (_) @name) (initialized_identifier name: (_) @name)]))) @variable
(top_level_variable_declaration (_ [(static_final_declaration name: (_) @name) (initialized_identifier name: (_) @name)])) @variable

"const" @readonly
(formal_parameter_list) @parameters
(function_signature return_type: (_) @returns)
(getter_signature return_type: (_) @returns)
(operator_signature return_type: (_) @returns)
(declaration (type) @returns)
(top_level_variable_declaration type: (_) @returns)
(superclass type: (_) @base)
(mixins (type) @base)
(interfaces (type) @base)
(mixin_application (type) @base)
(mixin_declaration (type) @base)
(extension_declaration name: (_) class: (_) @base)

(call_expression function: (_) @call)
(cascade_call_expression property: (_) @call)
(new_expression type: (_) @call)
(const_object_expression type: (_) @call)
(throw_expression value: (_) @raise)
[(identifier) (type_identifier)] @use
(arguments (identifier) @use.any)
(member_expression object: (identifier) @use.any) @member
(type (type_identifier) ".") @member
[(comment) (block_comment) (documentation_comment)] @comment
