package yamlfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	saveAsUTF8    = "save the file as UTF-8"
)

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// toText returns the content as UTF-8 with \n line endings and no byte order mark.
func toText(content []byte) (string, *refusal) {
	var text, encoding string
	var whole bool
	// Without a mark, UTF-16 shows in the zero half of the first character, which is ASCII.
	switch {
	case bytes.HasPrefix(content, []byte{0xFF, 0xFE, 0, 0}), bytes.HasPrefix(content, []byte{0, 0, 0xFE, 0xFF}):
		return "", &refusal{start, "the file is in UTF-32", saveAsUTF8}
	case bytes.HasPrefix(content, []byte{0xFF, 0xFE}), bytes.IndexByte(content, 0) == 1:
		encoding = "UTF-16"
		text, whole = fromUTF16(content, binary.LittleEndian)
	case bytes.HasPrefix(content, []byte{0xFE, 0xFF}), bytes.IndexByte(content, 0) == 0:
		encoding = "UTF-16"
		text, whole = fromUTF16(content, binary.BigEndian)
	default:
		encoding = "UTF-8"
		text, whole = fromUTF8(content)
	}
	text = lineEndings.Replace(strings.TrimLeft(text, byteOrderMark))
	if !whole {
		return "", &refusal{start.after(text), "the text is not valid " + encoding + " here", saveAsUTF8}
	}
	return text, nil
}

// fromUTF8 returns the text up to the first invalid byte.
func fromUTF8(content []byte) (text string, whole bool) {
	for i := 0; i < len(content); {
		r, size := utf8.DecodeRune(content[i:])
		if r == utf8.RuneError && size == 1 {
			return string(content[:i]), false
		}
		i += size
	}
	return string(content), true
}

// fromUTF16 returns the text up to the first invalid unit, which a library would silently replace.
func fromUTF16(content []byte, order binary.ByteOrder) (text string, whole bool) {
	var out strings.Builder
	for ; len(content) >= 2; content = content[2:] {
		r := rune(order.Uint16(content))
		if utf16.IsSurrogate(r) {
			if len(content) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(content[2:]))); r == unicode.ReplacementChar {
				break
			}
			content = content[2:]
		}
		out.WriteRune(r)
	}
	return out.String(), len(content) == 0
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
