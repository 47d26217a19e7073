package yamlfile

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

// verbatimScalar reads unquoted text without respelling a number: 007 stays text, and 1.30 keeps its zero.
func verbatimScalar(text string) any {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false
	}
	if !jsonNumber.MatchString(text) {
		return text
	}
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(whole, 10) == text {
		return whole
	}
	if float, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
		if written, err := json.Marshal(float); err == nil && string(written) == text {
			return float
		}
	}
	return json.Number(text)
}
