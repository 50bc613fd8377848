(command name: (command_name) @_command . argument: (_) @include (#any-of? @_command "source" "." "load"))

(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name) @variable @private)
(program (declaration_command "readonly" (variable_assignment name: (variable_name) @name)) @constant)
(program (declaration_command "export" (variable_assignment name: (variable_name) @name)) @variable)

; The shell's own commands say nothing about what a function leans on.
(command_name (word) @call
  (#not-any-of? @call "source" "." ":" "echo" "printf" "cd" "exit" "return" "set" "shift" "true" "false"
    "test" "read" "eval" "break" "continue" "command" "builtin"))
(comment) @comment
