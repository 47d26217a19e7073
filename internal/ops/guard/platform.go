// Package guard compares a platform's synthesized stacks with their state, and refuses what would lose data, lock the
// deployer out or build what exists. drydock asks it before it touches anything, and each stack's plan asks it again.
package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// Platform is the stacks of an output folder, and those that only the state knows.
type Platform struct {
	Stacks []*Stack
	// Plan, if set, lets the guard judge an edit of a module.
	Plan Planner

	outDir  string
	account Account
	// store holds the states of the stacks in folder, which is <name>/<region>. It is nil if an importer has placed them otherwise.
	store  tfstate.Store
	folder string
	// settings are those that all stacks share.
	settings hook.Guard
	cluster  Cluster
}

// Stack is what one stack holds, and what it should hold.
type Stack struct {
	Name  string
	State tfstate.State
	// Wanted is nil if the configuration has dropped the stack.
	Wanted *tfmodel.Stack

	settings hook.Guard
	// stateFile is for people.
	stateFile string
}

// Open reads an output folder, signs in as its stacks would, and reads their states.
func Open(ctx context.Context, outDir string, connect Connect) (*Platform, error) {
	model, err := tfmodel.Load(outDir)
	if err != nil {
		return nil, err
	}
	p := &Platform{outDir: outDir}
	for _, source := range model.Of("data." + hook.GuardType) {
		if settings, isGuard := hook.ReadGuard(source.Get("stdin").Text()); isGuard {
			p.Stacks, p.settings = append(p.Stacks, &Stack{Name: source.Stack.Name, Wanted: source.Stack, settings: settings}), settings
		}
	}
	if len(p.Stacks) == 0 {
		return nil, fmt.Errorf("no stack in %s has a guard of this version of drydock; synthesize them again", outDir)
	}
	upstream := func(s *Stack) int {
		return len(slices.DeleteFunc(slices.Clone(model.Stacks), func(other *tfmodel.Stack) bool { return !s.Wanted.Follows(other) }))
	}
	slices.SortStableFunc(p.Stacks, func(a, b *Stack) int { return upstream(a) - upstream(b) })
	if p.account, err = connect(ctx, p.settings); err != nil {
		return nil, err
	}
	for _, s := range p.Stacks {
		if err := p.read(ctx, s); err != nil {
			return nil, err
		}
	}
	return p, p.readDropped(ctx)
}

func (p *Platform) read(ctx context.Context, s *Stack) (err error) {
	folder := path.Join(p.settings.Cluster, p.settings.Region)
	store, key := tfstate.Store(nil), s.Wanted.StatePath()
	switch bucket, region := s.Wanted.Bucket(); {
	case key == "":
		return fmt.Errorf("stack %s has neither a local nor an S3 backend, and the guard can read no other; give it one, or leave the guard out", s.Name)
	case bucket != "":
		store = p.account.Bucket(bucket, region)
		if prefix, found := strings.CutSuffix(key, "/"+path.Join(folder, s.Name+tfstate.Extension)); found {
			store, key = tfstate.Under(store, prefix+"/"), key[len(prefix)+1:]
		}
	default:
		if !filepath.IsAbs(key) {
			key = filepath.Join(p.outDir, filepath.Dir(s.Wanted.File), key)
		}
		root := filepath.Dir(filepath.Dir(filepath.Dir(key)))
		store, key = tfstate.Folder(root), strings.TrimPrefix(strings.TrimPrefix(key, root), "/")
	}
	if key == path.Join(folder, s.Name+tfstate.Extension) {
		p.store, p.folder = store, folder
	}
	s.stateFile = store.Where(key)
	if err := p.checkSaved(s); err != nil {
		return err
	}
	s.State, err = store.Read(ctx, key)
	return err
}

func (p *Platform) readDropped(ctx context.Context) error {
	if p.store == nil {
		return nil
	}
	keys, err := p.store.List(ctx, p.folder+"/")
	if err != nil {
		return err
	}
	for _, key := range keys {
		name := strings.TrimSuffix(path.Base(key), tfstate.Extension)
		if p.Stack(name) != nil || path.Dir(key) != p.folder || strings.ContainsAny(name, ". ") { // which is somebody's copy
			continue
		}
		state, err := p.store.Read(ctx, key)
		if err != nil {
			return err
		}
		if state.Holds() {
			p.Stacks = append(p.Stacks, &Stack{Name: name, State: state, stateFile: p.store.Where(key)})
		}
	}
	return nil
}

// Stack returns the named stack, or nil.
func (p *Platform) Stack(name string) *Stack {
	if i := slices.IndexFunc(p.Stacks, func(s *Stack) bool { return s.Name == name }); i >= 0 {
		return p.Stacks[i]
	}
	return nil
}

// follows reports whether the stack is deployed after another. A dropped one may have followed any.
func (s *Stack) follows(earlier *Stack) bool {
	return s != earlier && (s.Wanted == nil || earlier.Wanted != nil && s.Wanted.Follows(earlier.Wanted))
}

// block returns what the configuration makes of a resource in the state, or nil.
func (s *Stack) block(r tfstate.Resource) *tfmodel.Block {
	if s.Wanted == nil {
		return nil
	}
	if to, moved := s.Wanted.Moves()[r.Address()]; moved {
		return s.Wanted.Block(to)
	}
	return s.Wanted.Block(r.Address())
}

// deletes reports whether a deploy deletes a resource because it has left the stack.
func (s *Stack) deletes(r tfstate.Resource) bool {
	return s.Wanted != nil && s.block(r) == nil && !s.Wanted.Forgets(r.Address())
}

// deleted returns the resources of the given types that a deploy deletes.
func (s *Stack) deleted(types ...string) []tfstate.Resource {
	return slices.DeleteFunc(s.State.Of(types...), func(r tfstate.Resource) bool { return !s.deletes(r) })
}

// wanted returns the configuration's resources of the given types.
func (s *Stack) wanted(types ...string) []*tfmodel.Block {
	if s.Wanted == nil {
		return nil
	}
	return slices.DeleteFunc(s.Wanted.Resources(), func(b *tfmodel.Block) bool { return !slices.Contains(types, b.Type) })
}

// emptied reports whether the stack is retired, or is being destroyed.
func (s *Stack) emptied() bool { return s.Wanted != nil && len(s.Wanted.Resources()) == 0 }

// verdict returns what the guard said in the last plan that was applied.
func (s *Stack) verdict() (verdict hook.Verdict) {
	for _, source := range s.State.Data {
		if source.Type == hook.GuardType {
			_ = json.Unmarshal([]byte(source.Text("stdout")), &verdict) // another command's output leaves it as it is
		}
	}
	return verdict
}

// resolve returns a text with what it refers to taken from the state. What the state lacks stays a reference.
func (p *Platform) resolve(value tfmodel.Value) string {
	return value.Fill(func(b *tfmodel.Block, attribute string) string {
		if s := p.Stack(b.Stack.Name); s != nil {
			for _, r := range s.State.Of(b.Type) {
				if r.Name == b.Name {
					return r.Text(attribute)
				}
			}
		}
		return ""
	})
}
