// Package modulecheck has preflight judge what is inside the user's modules. That takes the engine, which the cdktf app does not have.
package modulecheck

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/evaluate"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/preflight"
)

// Judge evaluates the stack of each module in an output folder, with what is known of the outputs that it reads.
// One that cannot be evaluated is listed as such: a made-up id may be at fault, or a source that is out of reach.
func Judge(ctx context.Context, p *config.Platform, outDir string, options evaluate.Options) (report preflight.Report, _ error) {
	model, err := tfmodel.Load(outDir)
	if err != nil {
		return report, err
	}
	report.UnusedWaivers = slices.Clone(p.Waivers)
	for _, call := range model.Of(tfmodel.Module) {
		result, err := evaluate.Call(ctx, call, options)
		if ctx.Err() != nil {
			return report, ctx.Err()
		} else if err != nil {
			report.Unevaluated = append(report.Unevaluated, fmt.Sprintf("the module %s: %v", call.Stack.Name, err))
			continue
		}
		own, err := judge(result, p.Waivers)
		if err != nil {
			return report, err
		}
		for _, finding := range own.Findings {
			report.Findings = append(report.Findings, placed(finding, p, call.Stack.Name))
		}
		report.Unevaluated = append(report.Unevaluated, result.Gaps...)
		report.UnusedWaivers = slices.DeleteFunc(report.UnusedWaivers, func(w preflight.Waiver) bool { return !slices.Contains(own.UnusedWaivers, w) })
	}
	return report, nil
}

func judge(result *evaluate.Result, waivers []preflight.Waiver) (preflight.Report, error) {
	dir, err := os.MkdirTemp("", "drydock-")
	if err != nil {
		return preflight.Report{}, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "evaluation.json")
	if err := result.Save(file); err != nil {
		return preflight.Report{}, err
	}
	for _, comment := range result.Waivers {
		waivers = append(slices.Clip(waivers), preflight.Waiver{Rule: comment.Rule, Path: comment.Path, Reason: comment.Reason})
	}
	return preflight.Check(file, waivers...)
}

// placed leaves out the root module that called the user's, which is gone. A finding in fetched code is shown at the module's entry.
func placed(f preflight.Finding, p *config.Platform, stack string) preflight.Finding {
	f.Stack, f.CalledFrom = stack, ""
	if _, err := os.Stat(f.File); err != nil {
		entry := p.Resolve().Locate(preflight.Finding{Path: stack + "/modules/" + stack + "/module"})
		f.Source, f.Option, f.File, f.Line, f.Column = false, entry.Option, entry.File, entry.Line, entry.Column
	} else if here, err := os.Getwd(); err == nil {
		f.File = strings.TrimPrefix(f.File, here+string(filepath.Separator))
	}
	return f
}

// Enforce prints the warnings about the modules, and returns their errors.
func Enforce(ctx context.Context, p *config.Platform, outDir string, options evaluate.Options, warnings io.Writer) error {
	if len(p.Modules) == 0 {
		return nil
	}
	report, err := Judge(ctx, p, outDir, options)
	for _, gap := range report.Unevaluated {
		fmt.Fprintln(warnings, "warning: preflight could not judge", strings.TrimSpace(gap))
	}
	report.UnusedWaivers = nil // the synthesis has named them
	return errors.Join(err, app.Enforce(report, warnings))
}
