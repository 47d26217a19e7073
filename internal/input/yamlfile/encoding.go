package yamlfile

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/drydock/drydock/internal/input/textfile"
)

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// toText returns the content as UTF-8 with \n line endings and no byte order mark.
func toText(content []byte) (string, *refusal) {
	text, err := textfile.Decode(content)
	text = lineEndings.Replace(text)
	if err != nil {
		return "", &refusal{start.after(text), err.Error(), textfile.Remedy}
	}
	return text, nil
}

// checkCharacters refuses what the YAML parser would refuse without a position,
// and the Unicode separators that it would take for line breaks though editors do not.
func checkCharacters(text string) *refusal {
	for i, r := range text {
		if (unicode.IsControl(r) && r != '\n' && r != '\t') || strings.ContainsRune("\u2028\u2029\uFFFE\uFFFF", r) {
			return &refusal{
				start.after(text[:i]),
				fmt.Sprintf("the invisible character %U is not allowed", r),
				fmt.Sprintf(`remove it, or write \u%04X between double quotes`, r),
			}
		}
	}
	return nil
}
