package yamlfile

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
)

func (r *reader) decodeString(n *node, target reflect.Value, path fault.Path) {
	if n.kind != scalar {
		r.mismatch(n, path, "a single value", "give one value, in quotes if it holds `: ` or starts with [ or {")
		return
	}
	target.SetString(r.resolvePath(n, path))
}

func (r *reader) decodeBool(n *node, target reflect.Value, path fault.Path) {
	value, ok := boolean(n)
	if !ok {
		r.mismatch(n, path, "true or false", "write true or false")
	}
	target.SetBool(value)
}

func boolean(n *node) (value, ok bool) {
	switch strings.ToLower(n.text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func (r *reader) decodeInt(n *node, target reflect.Value, path fault.Path) {
	value, err := strconv.ParseInt(n.text, 10, target.Type().Bits())
	switch {
	case errors.Is(err, strconv.ErrRange):
		r.reject(n, path, "is out of range", "give a number with fewer digits")
	case err != nil:
		r.mismatch(n, path, "a whole number", "write decimal digits only, with no unit, fraction or separator")
	default:
		target.SetInt(value)
	}
}
