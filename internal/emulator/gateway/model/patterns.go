package model

import (
	"fmt"
	"regexp"
	"sync"
	"unicode/utf16"
)

var (
	// escape finds Java's \uXXXX, alone or as a surrogate pair, and steps over other escapes.
	escape = regexp.MustCompile(`\\u([Dd][89ABab]\w\w)\\u([Dd][C-Fc-f]\w\w)|\\u([0-9A-Fa-f]{4})|\\.`)
	// misread finds what Go compiles and Java means otherwise, a class within a class, and a ^ that nothing can match.
	misread  = regexp.MustCompile(`&&\[|(^|[^\\])\[([^\]\\]|\\.)*\[|[\w/:]\^\.`)
	compiled sync.Map
)

// compile returns nil for a pattern that Go cannot run as AWS does, such as one that looks ahead. AWS matches a whole value.
func compile(java string) *regexp.Regexp {
	if done, ok := compiled.Load(java); ok {
		return done.(*regexp.Regexp)
	}
	translated := escape.ReplaceAllStringFunc(java, func(match string) string {
		var high, low rune
		switch n, _ := fmt.Sscanf(match, `\u%4x\u%4x`, &high, &low); n {
		case 2:
			return fmt.Sprintf(`\x{%x}`, utf16.DecodeRune(high, low))
		case 1:
			return fmt.Sprintf(`\x{%x}`, high)
		}
		return match
	})
	pattern, err := regexp.Compile(`(?s)^(?:` + translated + `)$`)
	if err != nil || misread.MatchString(java) {
		pattern = nil
	}
	compiled.Store(java, pattern)
	return pattern
}
