package pretend

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/terraform/tfstate"
	"github.com/drydock/drydock/test/synth"
)

// Deploy writes the state of the named stacks, or of all. It fails the test if the guard refuses one.
func (p *Project) Deploy(names ...string) *Project {
	p.t.Helper()
	files := p.fabricate()
	platform := p.Guard()
	for _, stack := range p.Stacks {
		if len(names) > 0 && !slices.Contains(names, stack.Name) {
			continue
		}
		verdict, err := platform.Verdict(p.t.Context(), stack.Name)
		if synth.Must(p.t, err); verdict.Refusal != "" {
			p.t.Fatal(verdict.Refusal)
		}
		stdout, err := json.Marshal(verdict)
		synth.Must(p.t, err)
		file := files[stack.Name]
		file.Resources = append(file.Resources, resource{
			Mode: "data", Type: hook.GuardType, Name: "guard", Instances: []instance{{Attributes: object{"stdout": string(stdout)}}},
		})
		defer p.save(stack.Name, file) // the guard has read the state, but goes on asking the account
	}
	return p
}

// StateFile returns the file that holds a stack's state, also if that is in a bucket.
func (p *Project) StateFile(stack string) string {
	root := p.Path(".state")
	if s3 := p.Platform.State.S3; s3 != nil {
		root = filepath.Join(p.Account.buckets, s3.Bucket, s3.KeyPrefix)
	}
	return filepath.Join(root, p.Platform.Name, p.Platform.Region, stack+tfstate.Extension)
}

// Destroy empties a stack's state, and takes the stack from the account.
func (p *Project) Destroy(stack string) { p.save(stack, stateFile{Version: 4}) }

func (p *Project) save(stack string, file stateFile) {
	write(p.t, p.StateFile(stack), p.encode(file))
	state := p.parse(file)
	p.Account.built[path.Join(p.Platform.Name, p.Platform.Region, stack)] = state.Holds()
	for _, cluster := range state.Of("aws_eks_cluster") {
		p.Account.Version = cluster.Text("version")
	}
}

// Wanted returns, by stack, the state that a deploy would leave.
func (p *Project) Wanted() map[string]tfstate.State {
	states := map[string]tfstate.State{}
	for name, file := range p.fabricate() {
		states[name] = p.parse(file)
	}
	return states
}

// Rewrite changes a stack's state: change may alter a resource's attributes, and says whether it stays.
func (p *Project) Rewrite(stack string, change func(address string, attributes map[string]any) (stays bool)) {
	var file stateFile
	name, err := filepath.Rel(p.Path("."), p.StateFile(stack))
	synth.Must(p.t, err)
	synth.Must(p.t, json.Unmarshal(p.Read(name), &file))
	file.Resources = slices.DeleteFunc(file.Resources, func(r resource) bool {
		return slices.ContainsFunc(r.Instances, func(i instance) bool { return !change(r.Type+"."+r.Name, i.Attributes) })
	})
	p.save(stack, file)
}

func (p *Project) encode(file stateFile) []byte {
	text, err := json.Marshal(file)
	synth.Must(p.t, err)
	return text
}

func (p *Project) parse(file stateFile) tfstate.State {
	state, err := tfstate.Parse(p.encode(file))
	synth.Must(p.t, err)
	return state
}
