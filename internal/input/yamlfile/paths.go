package yamlfile

import (
	"path/filepath"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// The values of a field's `read` tag.
const (
	asPath      = "path"
	asLocalPath = "localPath"
	asTerraform = "terraform"
)

// resolvePath returns a scalar's text, made absolute if it is a relative path.
func (r *reader) resolvePath(n *node, path fault.Path) string {
	if n.text == "" || filepath.IsAbs(n.text) || r.reading != asPath && (r.reading != asLocalPath || !check.IsLocalPath(n.text)) {
		return n.text
	}
	absolute, err := filepath.Abs(filepath.Join(filepath.Dir(n.at.file), n.text))
	if err != nil {
		r.reject(n, path, "starts from a folder that cannot be found ("+err.Error()+")", "give its full path")
	}
	n.absolute = absolute
	return absolute
}
