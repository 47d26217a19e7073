package docs_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// description is a field's comment in the terms of drydock.yaml, and in its parts. The reference and the schema both show it.
type description struct {
	meaning, required, byDefault string
}

var (
	requiredMention = regexp.MustCompile(` Required(?:[,:]? (.*?))?\.( |$)`)
	defaultMention  = regexp.MustCompile(` Default: (.*?)\.( |$)`)
	// A comment lists the values for Go's readers, as in "the kind of volume: gp3, gp2 or io1."
	valuesMention = regexp.MustCompile(`: ((?:[\w-]+, )*[\w-]+ or [\w-]+)\.( |$)`)
	// These are names of products too, and a comment that means the key writes it in backquotes.
	productName = regexp.MustCompile(`^([A-Z\d]+|HyperPod|Lustre|Istio|Spot|Nomad|Karpenter|CloudWatch|Kubernetes|IPv6|Secrets|Parameter)$`)
)

func describe(t *testing.T, k key, siblings []key, allowed []string) (d description) {
	comment, found := strings.CutPrefix(strings.ReplaceAll(k.comment, " No tokens.", ""), k.Name)
	if !found {
		t.Errorf("%s needs a comment that starts with its name", k.id)
	}
	for _, sibling := range siblings {
		if !productName.MatchString(sibling.Name) {
			comment = regexp.MustCompile(`([^.] )`+sibling.Name+`\b`).ReplaceAllString(comment, "$1`"+sibling.name+"`")
		}
	}
	if match := requiredMention.FindStringSubmatch(comment); match != nil {
		comment, d.required = strings.Replace(comment, match[0], match[2], 1), strings.TrimSuffix("yes, "+match[1], ", ")
	}
	if match := defaultMention.FindStringSubmatch(comment); match != nil {
		comment, d.byDefault = strings.Replace(comment, match[0], match[2], 1), match[1]
	}
	if match := valuesMention.FindStringSubmatch(comment); match != nil {
		if listed := strings.Split(strings.Replace(match[1], " or ", ", ", 1), ", "); !slices.Equal(distinct(listed), distinct(allowed)) {
			t.Errorf("the comment of %s lists %v, and the loader offers %v", k.id, listed, allowed)
		}
		comment = strings.Replace(comment, match[0], "."+match[2], 1)
	}
	meaning := []rune(regexp.MustCompile(`^,? (is |are )?`).ReplaceAllString(comment, ""))
	if len(meaning) > 0 {
		meaning[0] = unicode.ToUpper(meaning[0])
	}
	d.meaning = string(meaning)
	return d
}

// String is the whole of it in sentences, for an editor to show.
func (d description) String() string {
	text := d.meaning
	if d.required != "" {
		text += " Required" + strings.TrimPrefix(d.required, "yes") + "."
	}
	if d.byDefault != "" {
		text += " Default: " + d.byDefault + "."
	}
	return text
}
