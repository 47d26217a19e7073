package rootmodule

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Quote returns the HCL for some text.
func Quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// Source returns an attribute's value as HCL on one line, to be made part of a replacement. One that is not set is null.
func (a *Attribute) Source() string {
	switch {
	case a == nil:
		return "null"
	case a.file.isJSON():
		return a.file.sourceOfJSON(a.Expr)
	default:
		return oneLine(a.file.textOf(a.Expr.Range()))
	}
}

func (f *file) sourceOfJSON(value hcl.Expression) string {
	var parts []string
	if items, problems := hcl.ExprList(value); !problems.HasErrors() {
		for _, item := range items {
			parts = append(parts, f.sourceOfJSON(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if pairs, problems := hcl.ExprMap(value); !problems.HasErrors() {
		for _, pair := range pairs {
			parts = append(parts, f.sourceOfJSON(pair.Key)+" = "+f.sourceOfJSON(pair.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	template, isText := f.templateIn(value)
	if !isText {
		return f.textOf(value.Range())
	}
	tokens, _ := hclsyntax.LexTemplate([]byte(template), f.shown, hcl.InitialPos) // a fault is the engine's to report
	return `"` + joined(tokens) + `"`
}

// templateIn returns a string of JSON, which to the engine is a template.
func (f *file) templateIn(value hcl.Expression) (string, bool) {
	if !strings.HasPrefix(f.textOf(value.Range()), `"`) {
		return "", false
	}
	return asText(value, nil)
}

func oneLine(source string) string {
	if !strings.Contains(source, "\n") {
		return source
	}
	tokens, _ := hclsyntax.LexExpression([]byte(source+"\n"), "", hcl.InitialPos) // it has been parsed; a heredoc ends with its line
	return joined(tokens)
}

// joined writes tokens on one line: with no comments, a comma where a line's end parted an object's members, and heredocs in quotes.
func joined(tokens hclsyntax.Tokens) string {
	var (
		line strings.Builder
		// inObject says for each open bracket whether it is an object's.
		inObject = []bool{false}
		last     hclsyntax.Token
	)
	for i, token := range tokens {
		text := string(token.Bytes)
		switch token.Type {
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if !strings.HasSuffix(text, "\n") || !inObject[len(inObject)-1] || last.Type == hclsyntax.TokenOBrace || last.Type == hclsyntax.TokenComma {
				continue
			}
			token.Type, text = hclsyntax.TokenComma, ","
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			inObject = append(inObject, token.Type == hclsyntax.TokenOBrace && !beginsFor(tokens[i+1:]))
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			inObject = inObject[:max(1, len(inObject)-1)]
		case hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc:
			text = `"`
		case hclsyntax.TokenStringLit:
			text = strings.Trim(jsonText(" "+text+" "), `"`)
			text = text[1 : len(text)-1]
		case hclsyntax.TokenEOF:
			continue
		}
		if i > 0 && token.Range.Start.Byte > last.Range.End.Byte {
			line.WriteString(" ")
		}
		line.WriteString(text)
		last = token
	}
	return line.String()
}

func beginsFor(tokens hclsyntax.Tokens) bool {
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes) == "for"
		}
	}
	return false
}
