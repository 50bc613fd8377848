// Prints what go/types binds each name of a module to, in the form that indexPrintedBy in truth.mjs reads.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	root, module string
	positions    = token.NewFileSet()
	imported     = map[string]*types.Package{}
	out          = bufio.NewWriter(os.Stdout)
)

func main() {
	defer out.Flush()
	root = os.Args[1]
	manifest, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		panic(err)
	}
	module = string(regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)[1])
	build.Default.CgoEnabled = false
	done := map[string]bool{}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		if folder := filepath.Dir(input.Text()); !done[folder] {
			done[folder] = true
			found, _ := build.ImportDir(filepath.Join(root, folder), 0)
			path := filepath.ToSlash(filepath.Join(module, folder))
			report(path, parse(found.Dir, slices.Concat(found.GoFiles, found.TestGoFiles)))
			report(path+"_test", parse(found.Dir, found.XTestGoFiles))
		}
	}
}

// sourceImporter reads packages from source, so that nothing has to be downloaded or compiled.
type sourceImporter struct{}

func (it sourceImporter) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if known := imported[path]; known != nil {
		return known, nil
	}
	standard := filepath.Join(build.Default.GOROOT, "src")
	folders := []string{filepath.Join(standard, path), filepath.Join(root, "vendor", path), filepath.Join(standard, "vendor", path)}
	if rest, isOwn := strings.CutPrefix(path+"/", module+"/"); isOwn {
		folders = []string{filepath.Join(root, rest)}
	}
	for _, folder := range folders {
		if found, err := build.ImportDir(folder, 0); err == nil {
			config := types.Config{Importer: it, IgnoreFuncBodies: true, Error: func(error) {}}
			imported[path], _ = config.Check(path, positions, parse(folder, found.GoFiles), nil)
			return imported[path], nil
		}
	}
	return nil, fmt.Errorf("no source for %s", path)
}

func parse(folder string, names []string) (files []*ast.File) {
	for _, name := range names {
		if file, err := parser.ParseFile(positions, filepath.Join(folder, name), nil, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	return files
}

func report(path string, files []*ast.File) {
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: sourceImporter{}, Error: func(error) {}}
	config.Check(path, positions, files, info)
	for _, file := range files {
		fmt.Fprintf(out, "covered\t%s\n", pathOf(file.Pos()))
		for _, declaration := range file.Decls {
			printSymbols(declaration)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if name, isName := node.(*ast.Ident); isName {
				if used := info.Uses[name]; used != nil {
					printRow("use", name, idOf(used.Pos()))
				} else if _, isDeclared := info.Defs[name]; isDeclared {
					printRow("declaration", name, idOf(name.Pos()))
				} else {
					printRow("use", name)
				}
			}
			return true
		})
	}
}

func printSymbols(declaration ast.Decl) {
	symbols := func(kind, owner string, names ...*ast.Ident) {
		for _, name := range names {
			printRow("symbol", name, idOf(name.Pos()), kind, owner)
		}
	}
	members := func(kind, owner string, list *ast.FieldList) {
		for _, member := range list.List {
			symbols(kind, owner, member.Names...)
		}
	}
	if function, isFunction := declaration.(*ast.FuncDecl); isFunction {
		if function.Recv == nil {
			symbols("function", "", function.Name)
		} else {
			receiver, _, _ := strings.Cut(types.ExprString(function.Recv.List[0].Type), "[")
			symbols("method", strings.TrimPrefix(receiver, "*"), function.Name)
		}
		return
	}
	group := declaration.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			symbols("constant", "", spec.Names...)
		case *ast.TypeSpec:
			symbols("type", "", spec.Name)
			switch body := spec.Type.(type) {
			case *ast.StructType:
				members("field", spec.Name.Name, body.Fields)
			case *ast.InterfaceType:
				members("method", spec.Name.Name, body.Methods)
			}
		}
	}
}

func printRow(tag string, name *ast.Ident, rest ...string) {
	line := positions.PositionFor(name.Pos(), false).Line
	fmt.Fprintf(out, "%s\t%s\t%d\t%s\t%s\n", tag, pathOf(name.Pos()), line, name.Name, strings.Join(rest, "\t"))
}

func pathOf(position token.Pos) string {
	path, _ := filepath.Rel(root, positions.PositionFor(position, false).Filename)
	return filepath.ToSlash(path)
}

// A file is parsed once as an import and once for its own sake, so an id cannot be a token.Pos.
func idOf(position token.Pos) string {
	return fmt.Sprintf("%s:%d", pathOf(position), positions.PositionFor(position, false).Offset)
}
