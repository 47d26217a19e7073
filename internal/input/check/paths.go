package check

import (
	"path/filepath"
	"strings"
)

// IsLocalPath tells a path from the name of a chart or a module, as Helm's and Terraform's users write them.
func IsLocalPath(text string) bool {
	return text == "." || text == ".." || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") || filepath.IsAbs(text)
}
