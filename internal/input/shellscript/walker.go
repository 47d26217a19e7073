package shellscript

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// use is a line that needs a file which will not be there.
type use struct {
	line       uint
	verb, file string
	// fails is set where that is sure, and the file is to be run.
	fails bool
}

// walker follows a script in the order that it runs in. It takes the folder that a script starts in for
// its own, since neither holds anything of the user's.
type walker struct {
	Script
	variables map[string]string
	functions map[string]*syntax.Stmt
	dir       string
	// named holds the words of earlier commands, any of which may have made a file of that name, or tested for it.
	named []string
	// filled is set once the folder may hold files of any name, and touched once a program has run that is not known to make none.
	filled, touched bool
	// tolerant is set in a command whose failure the script ignores.
	tolerant bool
	// calls bounds the work, since functions may call each other.
	calls int
	uses  []use
}

const mostCalls = 200

func missingFiles(script Script, file *syntax.File) []use {
	w := &walker{Script: script, variables: map[string]string{}, functions: map[string]*syntax.Stmt{}, dir: ownDir}
	syntax.Walk(file, w.visit)
	return w.uses
}

func (w *walker) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.FuncDecl:
		if node.Name != nil {
			w.functions[node.Name.Value] = node.Body
		}
		return false
	case *syntax.Stmt:
		w.redirect(node.Redirs)
	case *syntax.BinaryCmd:
		if node.Op == syntax.OrStmt && w.isHarmless(node.Y) && !w.tolerant {
			w.tolerant = true
			syntax.Walk(node.X, w.visit)
			w.tolerant = false
			return false
		}
	case *syntax.Assign:
		w.assign(node)
	case *syntax.WordIter:
		w.variables[node.Name.Value] = unknown
	case *syntax.UnaryTest:
		if word, isWord := node.X.(*syntax.Word); isWord {
			w.named = append(w.named, w.word(word))
		}
	case *syntax.CallExpr:
		for _, assignment := range node.Assigns {
			syntax.Walk(assignment, w.visit)
		}
		for _, argument := range node.Args {
			syntax.Walk(argument, w.visit)
		}
		w.call(node.Pos().Line(), w.words(node.Args))
		return false
	case *syntax.CmdSubst:
		w.inSubshell(node.Stmts)
		return false
	case *syntax.Subshell:
		w.inSubshell(node.Stmts)
		return false
	}
	return true
}

func (w *walker) inSubshell(statements []*syntax.Stmt) {
	dir := w.dir
	for _, statement := range statements {
		syntax.Walk(statement, w.visit)
	}
	w.dir = dir
}

func (w *walker) isHarmless(statement *syntax.Stmt) bool {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) > 0 && slices.Contains([]string{"true", ":", "echo"}, call.Args[0].Lit())
}

// assign forgets a variable that gets a second value, since either may be the one in force.
func (w *walker) assign(a *syntax.Assign) {
	if a.Name == nil || a.Naked {
		return
	}
	value := w.word(a.Value)
	if old, had := w.variables[a.Name.Value]; had && old != value || a.Append || a.Array != nil || a.Index != nil {
		value = unknown
	}
	w.variables[a.Name.Value] = value
}

func (w *walker) redirect(redirects []*syntax.Redirect) {
	for _, r := range redirects {
		switch r.Op {
		case syntax.RdrIn:
			w.need(r.Pos().Line(), "reads", w.word(r.Word))
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut:
			w.write(w.word(r.Word))
		}
	}
}

// write notes a file that is made.
func (w *walker) write(name string) {
	w.named = append(w.named, name)
	w.filled = w.filled || strings.Contains(path.Base(name), unknown) && !w.isElsewhere(name)
}

func (w *walker) isElsewhere(name string) bool {
	return path.IsAbs(resolve(w.dir, name)) && name != "/"
}

// systemFolders are found by a relative path too, from the / in which user data starts.
var systemFolders = []string{"dev", "etc", "opt", "proc", "sys", "usr", "var"}

// need reports a file in the script's own folder that nothing has made. It returns whether it did.
func (w *walker) need(line uint, verb, name string) bool {
	file, isBeside := strings.CutPrefix(resolve(w.dir, name), ownDir+"/")
	if !isBeside || strings.Contains(file, unknown) || file == w.Name || name == "-" {
		return false
	}
	if slices.ContainsFunc(w.uses, func(u use) bool { return u.file == file }) {
		for i, earlier := range w.uses {
			if earlier.file == file && earlier.verb == "reads" && verb != "reads" && !w.tolerant { // as after a chmod
				w.uses[i] = use{line, verb, file, !w.touched || w.isBeside(file)}
			}
		}
		return true
	}
	first, _, _ := strings.Cut(file, "/")
	if w.filled || w.tolerant || slices.ContainsFunc(w.named, func(word string) bool { return mentions(word, first) || mentions(word, path.Base(file)) }) {
		return false
	}
	sure := w.isBeside(file) || !w.touched && !slices.Contains(systemFolders, first)
	if !sure && !slices.Contains([]string{".sh", ".py"}, path.Ext(file)) {
		return false
	}
	w.uses = append(w.uses, use{line, verb, file, sure && verb != "reads"})
	return true
}

// isBeside reports whether the user has such a file next to the script.
func (w *walker) isBeside(file string) bool {
	info, err := os.Stat(filepath.Join(w.Dir, file))
	return w.Dir != "" && err == nil && info.Mode().IsRegular()
}

// mentions reports whether a word has a file's name in it, whole or with one more extension, as an archive of it would.
func mentions(word, name string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("/=?, "+ownDir+unknown, r) }), func(part string) bool {
		return part == name || strings.HasPrefix(part, name+".") || strings.HasPrefix(part, "-") && strings.HasSuffix(part, name)
	})
}
