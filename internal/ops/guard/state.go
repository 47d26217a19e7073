package guard

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// CheckWorkspace refuses any workspace but the default one, in which alone the stacks look for each other's state.
func CheckWorkspace(workspace string) error {
	if workspace == "" || workspace == "default" {
		return nil
	}
	return fmt.Errorf("the Terraform workspace is %q, which would hide the platform's state and start another; "+
		"unset TF_WORKSPACE or select the workspace default, and give each environment a file with a name of its own", workspace)
}

// checkState refuses to go on from state that does not describe the platform in this account.
func (p *Platform) checkState(ctx context.Context, scope []*Stack) error {
	if err := p.checkAccount(); err != nil || p.store == nil {
		return err
	}
	for _, s := range scope {
		if err := p.checkNotLost(ctx, s); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(p.Stacks, func(s *Stack) bool { return s.State.Holds() }) {
		return nil
	}
	return p.checkNotRenamed(ctx)
}

func (p *Platform) checkAccount() error {
	caller, _ := arn.Parse(p.account.Caller()) // STS gave it
	for _, s := range p.Stacks {
		for _, r := range s.State.Resources {
			// An imported subnet may be shared from another account.
			if owner, _ := arn.Parse(r.Text("arn")); owner.AccountID != "" && owner.AccountID != caller.AccountID && (owner.Service != "ec2" || !s.settings.Adopted) {
				return fmt.Errorf("the state in %s is of a platform in account %s, and the credentials are for account %s\n"+
					"Sign in to that account. For a second platform, give this file another `name`, or a folder or a state bucket of its own",
					s.stateFile, owner.AccountID, caller.AccountID)
			}
		}
	}
	return nil
}

// checkNotLost asks AWS whether a stack that has no state exists all the same.
func (p *Platform) checkNotLost(ctx context.Context, s *Stack) error {
	// What is imported is meant to exist already.
	imports := s.Wanted != nil && slices.ContainsFunc(s.Wanted.Resources(), func(b *tfmodel.Block) bool { return b.Imported })
	if s.State.Holds() || imports {
		return nil
	}
	traces, err := p.account.Traces(ctx, s.Name)
	if err != nil && !s.settings.Teardown {
		return fmt.Errorf("stack %s has no state, and AWS does not say whether it exists: %w", s.Name, err)
	}
	if len(traces) == 0 {
		return nil
	}
	return fmt.Errorf("the state of stack %s in %s is missing or empty, but %s already has %s\n%s",
		s.Name, s.stateFile, p.settings.Cluster, some(traces), p.whereStateMayBe(ctx, s))
}

func (p *Platform) whereStateMayBe(ctx context.Context, s *Stack) string {
	key := path.Join(p.folder, s.Name+tfstate.Extension)
	if local := tfstate.Folder(filepath.Join(filepath.Dir(p.configFile()), ".state")); p.configFile() != "" && local.Where(key) != s.stateFile {
		if state, _ := local.Read(ctx, key); state.Holds() { // an unreadable one is no help
			return fmt.Sprintf("It is in %s, and does not move by itself. Run `drydock bootstrap` to move it, or set `state` back", local.Where(key))
		}
	}
	if backup, _ := os.ReadFile(s.stateFile + ".backup"); len(backup) > 0 {
		return "Restore the state; " + s.stateFile + ".backup is the one before the last deploy"
	}
	return "Bring the state here from where it was deployed, or set `state` back to what it was. " +
		"If that is somebody else's platform, choose another `name`. If a killed `cdktf deploy` left it, delete it on AWS"
}

// checkSaved finds the file that the engine leaves when it cannot write to its backend, in any output folder of the platform.
func (p *Platform) checkSaved(s *Stack) error {
	parent, inside := filepath.Dir(p.outDir), path.Join(path.Dir(s.Wanted.File), "errored.tfstate")
	others, _ := fs.Glob(os.DirFS(parent), "cdktf.out*") // which fails only for a malformed pattern
	for _, folder := range append(others, filepath.Base(p.outDir)) {
		file := filepath.Join(parent, folder, inside)
		if info, err := os.Stat(file); err != nil || info.Size() == 0 {
			continue
		}
		stack, err := os.ReadFile(filepath.Join(filepath.Dir(file), "cdk.tf.json"))
		if err == nil && !bytes.Contains(stack, []byte(path.Join(p.settings.Cluster, p.settings.Region, s.Name))) && folder != filepath.Base(p.outDir) {
			continue // another platform's
		}
		restore := fmt.Sprintf("cp %s %s", file, s.stateFile)
		if bucket, _ := s.Wanted.Bucket(); bucket != "" {
			restore = fmt.Sprintf("drydock tools run deploy -- terraform -chdir=%s state push errored.tfstate", filepath.Dir(file))
		}
		return fmt.Errorf("the last run could not save the state of stack %s, and left it in %s; going on without it would build things twice\n"+
			"Mend the cause, such as a full disk or expired credentials. Then run this, and delete that file:\n  %s", s.Name, file, restore)
	}
	return nil
}
