package rehearsal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/rehearsal/charts"
	"github.com/drydock/drydock/internal/synth/app"
)

// givenFile tells the commands in a rehearsal's shell what stands in for the ids in the configuration.
const givenFile = "given.json"

func (r *Session) explainKept() error {
	given, _ := json.Marshal(r.given) // text always encodes
	if err := errors.Join(r.charts.Remember(r.dir), os.WriteFile(filepath.Join(r.dir, givenFile), given, 0o600)); err != nil {
		return err
	}
	return r.offerShell("KUBECONFIG="+r.kubeconfig(), app.RehearsalVariable+"="+r.dir)
}

func (r *run) offerShell(variables ...string) error {
	with, err := r.Stage.WriteWrapper(variables...)
	if err != nil {
		return err
	}
	r.printf("\nThe platform is up. In another terminal, this script points a command at it:\n"+
		"  %[1]s aws ec2 describe-vpcs\n  %[1]s kubectl get nodes,pods --all-namespaces\n  %[1]s sh\n"+
		"Press Ctrl-C to take it down.\n", with)
	return nil
}

// AdaptForShell gives stacks that were synthesized in the shell of the rehearsal in dir the stand-ins that it has used.
func AdaptForShell(ctx context.Context, p *config.Platform, stacks []app.Stack, dir string) error {
	var given map[string]string
	text, err := os.ReadFile(filepath.Join(dir, givenFile))
	if err = errors.Join(err, json.Unmarshal(text, &given)); err != nil {
		return fmt.Errorf("the rehearsal of this shell has ended (%w); leave the shell", err)
	}
	var pairs []string
	for theirs, standIn := range given {
		if standIn != "" {
			pairs = append(pairs, theirs, standIn)
		}
	}
	for _, stack := range stacks {
		file := filepath.Join(stack.Dir, "cdk.tf.json")
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(strings.NewReplacer(pairs...).Replace(string(text))), 0o600); err != nil {
			return err
		}
	}
	return charts.SwapAsBefore(ctx, p, stacks, dir)
}
