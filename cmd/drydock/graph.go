package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/analysis/picture"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/evaluate"
)

func graphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "graph [DIR... | PLAN]",
		Short:   "Draw the platform, who may reach whom, and the order of stacks",
		Long:    "Print a picture of the configuration as Mermaid or SVG, or of what check takes: root modules, a plan or a cdktf output.",
		Example: "  drydock graph > platform.mmd\n  drydock graph infra/eks --svg > platform.svg",
	}
	input := terraformInputFlags(cmd)
	path := configFlag(cmd)
	asSVG := cmd.Flags().Bool("svg", false, "print SVG in place of Mermaid")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		draw := func(dir string) error {
			drawn, err := picture.Read(dir)
			if err != nil {
				return err
			}
			text := drawn.Mermaid()
			if *asSVG {
				if text, err = drawn.SVG(); err != nil {
					return err
				}
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		}
		if len(args) > 0 {
			return input.read(cmd, args, func(path string, _ *evaluate.Result) error { return draw(path) })
		}
		platform, err := app.Load(*path, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		return withSynthesis(cmd, platform, draw)
	}
	return cmd
}
