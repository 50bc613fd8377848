(call !receiver method: (identifier) @_method arguments: (argument_list (string) @include .)
  (#any-of? @_method "require" "load" "autoload" "require_dependency"))
(call !receiver method: (identifier) @_method arguments: (argument_list (string) @include.relative .)
  (#eq? @_method "require_relative"))
(call !receiver method: (identifier) @_method arguments: (argument_list . [(call) (binary)] @include .)
  (#any-of? @_method "require" "load") (#match? @include "^File[.]"))

(module name: (_) @name) @module
(class name: (_) @name) @class
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function @public
(alias name: (_) @name) @function
(assignment left: (constant) @name right: (call receiver: (constant) @_factory)
  (#any-of? @_factory "Struct" "Class" "Data")) @class
(assignment left: (constant) @name) @constant
(call !receiver method: (identifier) @_method arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_method "attr_reader" "attr_writer" "attr_accessor")) @variable
(call !receiver method: (identifier) @_method arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_method "alias_method" "define_method" "scope")) @function
; It has a `private` section of its own.
(singleton_class) @group

(body_statement (identifier) @section (#any-of? @section "private" "protected" "public"))
(call method: (identifier) @_method arguments: (argument_list [(method) (singleton_method) (call)] @private)
  (#any-of? @_method "private" "private_class_method"))
(call method: (identifier) @_method arguments: (argument_list (simple_symbol) @private.name)
  (#any-of? @_method "private" "private_class_method" "private_constant"))

(method_parameters) @parameters
(superclass (_) @base)

(call method: (identifier) @call
  (#not-any-of? @call "require" "require_relative" "autoload" "raise" "private" "private_constant"
    "private_class_method" "attr_reader" "attr_writer" "attr_accessor" "alias_method" "include" "extend"))
(call !receiver method: (identifier) @_method arguments: (argument_list . (_) @raise)
  (#any-of? @_method "raise" "fail"))
[(constant) (scope_resolution)] @use
(if condition: (binary) @entry
  (#any-of? @entry "__FILE__ == $0" "$0 == __FILE__" "__FILE__ == $PROGRAM_NAME" "$PROGRAM_NAME == __FILE__"))
(comment) @comment
