package deployed

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Command returns a command line of drydock for this platform, for people to paste.
func (p *Platform) Command(words ...string) string {
	if p.ConfigFlag != "" {
		words = append(words, "--config", p.ConfigFlag)
	}
	return Shell(append([]string{"drydock"}, words...)...)
}

// Shell joins words so that a shell reads them as they are.
func Shell(words ...string) string {
	var line []string
	for _, word := range words {
		line = append(line, quoted(word))
	}
	return strings.Join(line, " ")
}

func quoted(word string) string {
	text, err := syntax.Quote(word, syntax.LangBash)
	if err != nil { // it holds a null, which no command takes
		return strconv.Quote(word)
	}
	return text
}
