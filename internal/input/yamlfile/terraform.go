package yamlfile

import (
	"strconv"
	"strings"
)

// terraformScalar reads unquoted text for Terraform, which turns text into a number or a truth where it needs
// one. So whatever would be respelt on the way stays text: 007, 1.30, no, and more digits than a float holds.
func terraformScalar(text string) any {
	const mostDigits = 15
	if lower := strings.ToLower(text); lower == "true" || lower == "false" {
		return lower == "true"
	}
	number, err := strconv.ParseFloat(text, 64)
	if err == nil && jsonNumber.MatchString(text) && len(text) <= mostDigits && strconv.FormatFloat(number, 'f', -1, 64) == text && text != "-0" {
		return number
	}
	return text
}
