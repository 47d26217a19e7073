package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Name this build: its version, its commit and its platform",
		Example: "  drydock version",
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "drydock %s %s/%s%s, built with %s\n", version(), runtime.GOOS, runtime.GOARCH, commitNote(), runtime.Version())
		},
	}
}

// version is the module's, as `go install` or `go build` recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// commitNote is empty unless the program was built in a checkout.
func commitNote() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf(", commit %.12s", setting.Value)
			}
		}
	}
	return ""
}
