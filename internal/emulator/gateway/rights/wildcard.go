package rights

import (
	"regexp"
	"strings"
)

// Unknown stands, in a request, for a name or an id that only AWS would know. It holds no colon.
const Unknown = string(unknown)

const unknown = '…'

// like matches a pattern with IAM's * and ?.
func like(pattern, text string) verdict {
	switch p, t := []rune(pattern), []rune(text); {
	case overlap(p, t, false):
		return yes
	case overlap(p, t, true):
		return maybe
	}
	return no
}

// overlap reports whether the pattern matches whatever the unknown parts are or, if they may be chosen, for some choice.
func overlap(pattern, text []rune, choose bool) bool {
	// rest[i][j] is the answer for pattern[i:] and text[j:].
	rest := make([][]bool, len(pattern)+1)
	for i := len(pattern); i >= 0; i-- {
		rest[i] = make([]bool, len(text)+1)
		for j := len(text); j >= 0; j-- {
			inPattern, inText := i < len(pattern), j < len(text)
			switch {
			case inPattern && pattern[i] == '*':
				rest[i][j] = rest[i+1][j] || inText && rest[i][j+1]
			case inText && text[j] == unknown:
				rest[i][j] = choose && (rest[i][j+1] || inPattern && pattern[i] != ':' && rest[i+1][j])
			case inPattern && inText:
				rest[i][j] = (pattern[i] == '?' || pattern[i] == text[j]) && rest[i+1][j+1]
			default:
				rest[i][j] = !inPattern && !inText
			}
		}
	}
	return rest[0][0]
}

var variable = regexp.MustCompile(`\$\{[^}]*\}`)

// expanded judges a text of a policy once its variables have their values.
func (c Context) expanded(text string, judge func(string) verdict) verdict {
	limit := yes
	text = variable.ReplaceAllStringFunc(text, func(match string) string {
		values, known := c.lookUp(match[2 : len(match)-1])
		switch {
		case !known || len(values) > 1 || len(values) == 1 && strings.Contains(values[0], Unknown):
			limit = min(limit, maybe)
		case len(values) == 0:
			limit = no
		default:
			return values[0]
		}
		return match
	})
	if limit != yes {
		return limit
	}
	return judge(text)
}
