(header module: (_) @name @namespace)
(exports) @closed
(export [variable: (_) type: (_) operator: (_)] @public.name)
(module_export module: (_) @reexport)

(import module: (_) @name) @import.module
((import module: (_) @name !names) @import.open (#not-match? @import.open "\\squalified(\\s|$)"))
(import module: (_) @name "hiding" !alias) @import.open
(import alias: (_) @alias)
(import "qualified" module: (_) @alias !alias)
(import module: (_) @alias "qualified" !alias)
((import !alias (import_list (import_name [variable: (_) type: (_)] @binding))) @_import (#not-match? @_import "\\shiding\\b"))

(data_type name: (_) @name) @struct
(newtype name: (_) @name) @struct
(class name: (_) @name) @trait
(type_synonym name: (_) @name) @type
(type_family name: (_) @name) @type
(data_family name: (_) @name) @type
(instance patterns: (type_patterns (_) @name .)) @extension
(data_constructor (_ name: (_) @name @constant))
(newtype_constructor name: (_) @name @constant)
(gadt_constructor name: (_) @name @constant)
(field name: (field_name) @name) @variable
(pattern_synonym (signature synonym: (constructor) @name)) @function
(signature [name: (_) @name names: (binding_list (_) @name)]) @function
(function name: (_) @name) @function
(function . (infix operator: [(operator) @name (infix_id (_) @name)])) @function
(bind name: (_) @name) @function
[(local_binds) (top_splice)] @local

(signature type: (_) @annotation)
(field type: (_) @returns)
(function (patterns (variable) @parameter))

(apply function: [(variable) (qualified)] @call)
(infix left_operand: [(variable) (qualified)] @call operator: (operator) @_operator (#any-of? @_operator "$" "<$>" "."))
(qualified) @member
[(variable) (name) (constructor)] @use.any
[(comment) (haddock)] @comment
