// Package nomadscript writes what a Nomad cluster's machines run: their user
// data, the setup script, and the jobs and volumes in it. Texts may hold tokens.
package nomadscript

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
)

const shebang = "#!/bin/bash\n"

var (
	//go:embed common.sh
	commonScript string
	//go:embed api.sh
	apiScript string
)

// assemble joins scripts into one that starts with the settings as variables.
func assemble(settings map[string]string, scripts ...string) string {
	var text strings.Builder
	text.WriteString(shebang)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		// Not syntax.Quote, which spells most values otherwise: a change to user data replaces machines.
		text.WriteString(name + "='" + strings.ReplaceAll(settings[name], "'", `'\''`) + "'\n")
	}
	for _, script := range append([]string{commonScript}, scripts...) {
		text.WriteString("\n" + strings.TrimPrefix(script, shebang))
	}
	return text.String()
}
