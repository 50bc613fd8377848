(import_declaration (identifier) @import.namespace)

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @class
(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (_) @name) @type
(associatedtype_declaration "associatedtype" . (_) @name) @type
(function_declaration name: [(simple_identifier) (custom_operator) "==" "<" "+" "-" "*" "/" "+="] @name) @function
(protocol_function_declaration name: (simple_identifier) @name) @function
(macro_declaration "macro" . (simple_identifier) @name) @macro
(init_declaration "init" @name) @function
(subscript_declaration "subscript" @name) @function
(property_declaration name: (pattern bound_identifier: (_) @name)) @variable
(protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @variable
(enum_entry name: (simple_identifier) @name) @constant
(statements) @local

["private" "fileprivate"] @private

(parameter) @parameter
(function_declaration "->" . (_) @returns)
(protocol_function_declaration "->" . (_) @returns)
(subscript_declaration "->" . (_) @returns)
(type_annotation) @returns
(inheritance_specifier) @base

(call_expression . (_) @call)
(control_transfer_statement (throw_keyword) . (_) @raise)
[(simple_identifier) (type_identifier)] @use
((attribute) @entry (#any-of? @entry "@main" "@UIApplicationMain" "@NSApplicationMain"))
[(comment) (multiline_comment)] @comment
