package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/input/yamlfile"
	"github.com/drydock/drydock/internal/synth/app"
)

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Print the configuration, merged with the files that it extends",
		Long: "Print the configuration as one file, merged with those that it extends. Its paths start from the folder of the named file.\n" +
			"One that has mistakes is printed too, and then they are named.",
		Example: "  drydock config --config prod.yaml",
		Args:    cobra.NoArgs,
	}
	path := configFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if _, document, _ := yamlfile.Read[config.Platform](*path); document != nil { // Load has its faults
			err = document.Print(cmd.OutOrStdout())
		}
		_, mistakes := app.Load(*path, cmd.ErrOrStderr())
		return errors.Join(err, mistakes)
	}
	return cmd
}
