// Package anonymous words problems so that they can be published. It keeps only what is known to be harmless, and looks for nothing to hide.
package anonymous

import (
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"strings"

	"github.com/aws/smithy-go"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const hidden = "…"

var (
	version = regexp.MustCompile(`^v?1\.\d{1,2}(\.\d{1,2})?(-eks[\w.-]*)?$`)
	verb    = regexp.MustCompile(`%[a-z]`)
)

// Sprintf fills a constant format with its counts, truths and versions, and with the enumerations of AWS and Kubernetes.
func Sprintf(format string, args ...any) string {
	shown := make([]any, len(args))
	for i, arg := range args {
		shown[i] = hidden
		switch arg := arg.(type) {
		case int, int32, bool:
			shown[i] = arg
		case error:
			shown[i] = Error(arg)
		case string:
			if version.MatchString(arg) {
				shown[i] = arg
			}
		default:
			if isEnumeration(reflect.TypeOf(arg)) {
				shown[i] = arg
			}
		}
	}
	return fmt.Sprintf(verb.ReplaceAllString(format, "%v"), shown...)
}

// isEnumeration leaves out apimachinery, whose named strings are ids.
func isEnumeration(t reflect.Type) bool {
	return t != nil && t.Kind() == reflect.String &&
		(strings.HasPrefix(t.PkgPath(), "github.com/aws/aws-sdk-go-v2/service/") || strings.HasPrefix(t.PkgPath(), "k8s.io/api/"))
}

// worded is an error that has both forms.
type worded struct {
	error
	anonymous string
}

func (w worded) Unwrap() error { return w.error }

// Errorf is fmt.Errorf for an error whose constant format Error may show.
func Errorf(format string, args ...any) error {
	return worded{fmt.Errorf(format, args...), Sprintf(format, args...)}
}

// Error gives the call and the code of a refusal, and never its message.
func Error(err error) string {
	own, isOwn := errors.AsType[worded](err)
	call, isCall := errors.AsType[*smithy.OperationError](err)
	refusal, refused := errors.AsType[smithy.APIError](err)
	switch reason := apierrors.ReasonForError(err); {
	case isOwn:
		return own.anonymous
	case isCall && refused:
		return fmt.Sprintf("%s %s: %s", call.Service(), call.Operation(), refusal.ErrorCode())
	case isCall:
		return fmt.Sprintf("%s %s got no answer", call.Service(), call.Operation())
	case reason != "":
		return "Kubernetes answers " + string(reason)
	case errors.Is(err, context.DeadlineExceeded):
		return "it took too long"
	default:
		return "an error whose text is left out"
	}
}

// Caller returns the file and line of the nearest call from outside the named file, which tells a maintainer what was compared.
func Caller(helpers string) string {
	for depth := 1; ; depth++ {
		if _, file, line, found := runtime.Caller(depth); !found || path.Base(file) != helpers {
			return fmt.Sprintf("%s:%d", path.Base(file), line)
		}
	}
}
