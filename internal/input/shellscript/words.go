package shellscript

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A word is evaluated to text, with these for what only the machine knows.
const (
	// ownDir is the folder that holds the script.
	ownDir = "\x01"
	// unknown is any text.
	unknown = "\x02"
)

func (w *walker) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return w.parts(word.Parts)
}

func (w *walker) words(words []*syntax.Word) (texts []string) {
	for _, word := range words {
		texts = append(texts, w.word(word))
	}
	return texts
}

func (w *walker) parts(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if strings.ContainsAny(part.Value, `*?[{~\`) {
				text.WriteString(unknown)
			}
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(w.parts(part.Parts))
		case *syntax.ParamExp:
			text.WriteString(w.parameter(part))
		case *syntax.CmdSubst:
			text.WriteString(w.output(part.Stmts))
		default:
			text.WriteString(unknown)
		}
	}
	if text.Len() > longestPath {
		return unknown
	}
	return text.String()
}

const longestPath = 4096

func (w *walker) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || p.Repl != nil {
		return unknown
	}
	value, known := w.variables[p.Param.Value]
	switch name := p.Param.Value; {
	case name == "0" || name == "BASH_SOURCE":
		value = ownDir + "/" + unknown
	case name == "PWD":
		value = w.dir
	case !known || p.Index != nil:
		return unknown
	}
	switch {
	case p.Exp == nil || p.Exp.Op == syntax.DefaultUnsetOrNull && value != "":
		return value
	case p.Exp.Op == syntax.RemSmallSuffix && p.Exp.Word != nil && p.Exp.Word.Lit() == "/*":
		return path.Dir(value)
	default:
		return unknown
	}
}

// output knows the ways in which a script finds its own folder.
func (w *walker) output(statements []*syntax.Stmt) string {
	dir, printed := w.dir, unknown
	for len(statements) > 0 {
		command := statements[0].Cmd
		statements = statements[1:]
		if both, isPair := command.(*syntax.BinaryCmd); isPair && both.Op == syntax.AndStmt {
			statements = append([]*syntax.Stmt{both.X, both.Y}, statements...)
			continue
		}
		call, isCall := command.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 {
			return unknown
		}
		words := w.words(call.Args)
		switch last := words[len(words)-1]; words[0] {
		case "cd":
			dir = resolve(dir, last)
		case "pwd":
			printed = dir
		case "dirname":
			if printed = path.Dir(last); strings.Contains(last, unknown) && last != ownDir+"/"+unknown {
				printed = unknown
			}
		case "readlink", "realpath":
			printed = resolve(dir, last)
		default:
			return unknown
		}
	}
	return printed
}

// resolve returns a path as seen from a folder. One that leaves the script's own is unknown.
func resolve(dir, name string) string {
	if !path.IsAbs(name) && !strings.HasPrefix(name, ownDir) && !strings.HasPrefix(name, unknown) {
		name = dir + "/" + name
	}
	if strings.Contains(name+"/", "/../") {
		return unknown
	}
	return path.Clean(name)
}
