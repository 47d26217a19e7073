package guard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Verdict answers the plan of one stack. An error stops a destroy too.
func (p *Platform) Verdict(ctx context.Context, name string) (verdict hook.Verdict, _ error) {
	s := p.Stack(name)
	if s == nil {
		return verdict, fmt.Errorf("stack %s has no guard; synthesize it again", name)
	}
	if s.settings.Teardown {
		findings, err := p.CheckDestroy(ctx, []string{name})
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Undeployed }) // settled when the stacks were synthesized
		verdict.Refusal = "These stacks were synthesized for a destroy. Synthesize them again to deploy."
		verdict.Origin, verdict.NamePrefix = s.verdict().Origin, s.verdict().NamePrefix
		return verdict, errors.Join(err, findings.Err("stack "+name+" was not destroyed"))
	}
	findings, err := p.CheckDeploy(ctx, name)
	if err != nil {
		return verdict, err
	}
	if refusal := findings.Err("stack " + name + " was not deployed"); refusal != nil {
		verdict.Refusal = refusal.Error()
	}
	verdict.NamePrefix = s.settings.NamePrefix
	verdict.Origin, verdict.Moving, verdict.Existing = p.origin(ctx), p.moving(), p.existingNamespaces(ctx, s)
	for _, b := range s.wanted(helmRelease) {
		if slices.Contains(verdict.Moving, wantedRelease(b)) {
			verdict.Existing = append(verdict.Existing, b.Path())
		}
	}
	leftovers, err := p.newClusterLogs(ctx, s, Leftover)
	if err != nil {
		return verdict, err
	}
	for _, b := range leftovers {
		verdict.Existing = append(verdict.Existing, b.Path())
	}
	verdict.Sizes, err = p.sizes(ctx, s)
	return verdict, err
}

// KeepStateInside refuses local state outside a folder.
func (p *Platform) KeepStateInside(dir string) error {
	for _, s := range p.Stacks {
		if inside, err := filepath.Rel(dir, s.stateFile); filepath.IsAbs(s.stateFile) && (err != nil || !filepath.IsLocal(inside)) {
			return fmt.Errorf("this is a rehearsal's shell, and stack %s would write the rehearsal's ids to %s; synthesize again in this shell, or leave it", s.Name, s.stateFile)
		}
	}
	return nil
}

// HideState makes local state private. The engine writes it, and its backup, for all to read unless the file is there.
func (p *Platform) HideState(name string) error {
	var errs []error
	if root, local := p.store.(tfstate.Folder); local {
		errs = append(errs, os.Chmod(string(root), 0o700))
	}
	if file := p.Stack(name).stateFile; filepath.IsAbs(file) {
		if err := os.Chmod(file, 0o600); err == nil {
			errs = append(errs, touchPrivately(file+".backup"))
		} else {
			errs = append(errs, err)
		}
	}
	// What is not there yet leaks nothing, and what is a colleague's is theirs to share.
	return errors.Join(slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) })...)
}

func touchPrivately(name string) error {
	file, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(0o600), file.Close())
}
