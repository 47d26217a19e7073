package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/evaluate"
)

// terraformInput is what check and graph read in place of the configuration: root modules, a plan, or a cdktf output.
type terraformInput struct {
	options evaluate.Options
	source  string
}

func terraformInputFlags(cmd *cobra.Command) *terraformInput {
	var in terraformInput
	cmd.Flags().StringArrayVar(&in.options.Vars, "var", nil, "give a root module's variable, as `NAME=VALUE`")
	cmd.Flags().StringArrayVar(&in.options.VarFiles, "var-file", nil, "give a root module's variables from a `FILE`")
	cmd.Flags().StringVar(&in.source, "source", "", "the root module `DIR` that a plan was made from (default: the plan's folder)")
	cmd.Args = func(cmd *cobra.Command, paths []string) error {
		for _, name := range []string{"var", "var-file", "source"} {
			if len(paths) == 0 && cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s is for your own Terraform; name its folder", name)
			}
		}
		return nil
	}
	return &in
}

func isCdktfOutput(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "manifest.json"))
	return err == nil && !evaluate.HasCode(dir)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// read hands over the inputs in a form that the rules and the picture read. For a cdktf output, the result is nil.
func (in *terraformInput) read(cmd *cobra.Command, paths []string, use func(path string, result *evaluate.Result) error) error {
	alone := slices.IndexFunc(paths, func(path string) bool { return isCdktfOutput(path) || isFile(path) })
	switch {
	case alone >= 0 && len(paths) > 1:
		return fmt.Errorf("%s cannot be read together with others; give it alone, or give only root modules", paths[alone])
	case alone >= 0 && len(in.options.Vars)+len(in.options.VarFiles) > 0:
		return errors.New("--var and --var-file are for root modules; a plan and a cdktf output have their values already")
	case in.source != "" && !isFile(paths[0]):
		return errors.New("--source is for a plan; remove it")
	case isCdktfOutput(paths[0]):
		return use(paths[0], nil)
	}
	result, err := in.evaluate(cmd, paths)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "drydock-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "evaluation.json")
	if err := result.Save(file); err != nil {
		return err
	}
	return use(file, result)
}

func (in *terraformInput) evaluate(cmd *cobra.Command, paths []string) (_ *evaluate.Result, err error) {
	for _, path := range paths {
		if !isFile(path) && !evaluate.HasCode(path) {
			return nil, fmt.Errorf("%s has no .tf file and no manifest.json; give a root module, the folder that `cdktf synth` writes, or what `terraform show -json` prints of a plan", path)
		}
	}
	isPlan := isFile(paths[0])
	if beside := filepath.Dir(paths[0]); isPlan && !cmd.Flags().Changed("source") && evaluate.HasCode(beside) {
		in.source = beside
	}
	if isPlan && in.source == "" { // which needs no tool
		return evaluate.Plan(cmd.Context(), paths[0], "", in.options)
	}
	options, err := evaluationTools(cmd.Context())
	if err != nil {
		return nil, err
	}
	in.options.Tools, in.options.Engine = options.Tools, options.Engine
	if isPlan {
		return evaluate.Plan(cmd.Context(), paths[0], in.source, in.options)
	}
	return evaluate.Folders(cmd.Context(), paths, in.options)
}

func evaluationTools(ctx context.Context) (options evaluate.Options, err error) {
	if options.Tools, err = tools.Ensure(ctx, tools.Engine()); err == nil {
		options.Engine, err = deploy.FindEngine(options.Tools)
	}
	return options, err
}
