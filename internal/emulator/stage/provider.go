package stage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/drydock/drydock/internal/emulator/leanschema"
)

const providerName = "aws-provider"

var providerEnv = []string{
	// With -debug it would log every call in full.
	"TF_LOG_SDK=off", "TF_LOG_PROVIDER_AWS=error", "TF_LOG_AWS_BASE=off",
	// The switch of the provider's own replayed tests. Outside them nothing is replayed, and
	// it only ends the sleeps between polls, which allow for AWS's slowness. The gateway sets the pace.
	"VCR_MODE=REPLAY_ONLY", "VCR_PATH=unused",
}

// attachment tells the engine where a running provider listens.
type attachment struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	Test            bool
	Addr            struct{ Network, String string }
}

// startProvider starts one AWS provider for every command to share, since hashing and starting its
// 1.3 GB each time would be most of a rehearsal. It is reached directly, or through s.Schema.
func (s *Stage) startProvider(ctx context.Context) (direct, lean attachment, err error) {
	if direct, err = s.launchProvider(ctx); err != nil {
		return direct, lean, err
	}
	lean = direct
	lean.Addr.String = s.path("tmp", "lean")
	s.Schema, err = leanschema.Start(ctx, direct.Addr.String, lean.Addr.String, func(ctx context.Context) (string, error) {
		another, err := s.launchProvider(ctx)
		return another.Addr.String, err
	})
	if err != nil {
		return direct, lean, fmt.Errorf("%w; see %s", err, s.LogFile(providerName))
	}
	s.closers.add(s.Schema.Close)
	return direct, lean, nil
}

func (s *Stage) launchProvider(ctx context.Context) (at attachment, err error) {
	program := s.AWSProvider
	if program == "" {
		if program, err = s.Tools.Provider(ctx, "aws"); err != nil {
			return at, err
		}
	}
	name := numbered(providerName, int(s.providers.Add(1)))
	err = s.launchAndAwait(ctx, service{name: name, program: program, args: []string{"-debug"}, env: providerEnv}, func(context.Context) (err error) {
		at, err = announcedIn(s.LogFile(name))
		return err
	})
	return at, err
}

var reattachLine = regexp.MustCompile(`TF_REATTACH_PROVIDERS='\{"[^"]+":(.*)\}'`)

func announcedIn(log string) (at attachment, _ error) {
	text, err := os.ReadFile(log)
	if err != nil {
		return at, err
	}
	match := reattachLine.FindSubmatch(text)
	if match == nil {
		return at, errors.New("it has not said where it listens")
	}
	err = json.Unmarshal(match[1], &at)
	return at, err
}

// reattachTo returns the variable that sends either engine to a running AWS provider.
func reattachTo(at attachment) string {
	both := map[string]attachment{"registry.terraform.io/hashicorp/aws": at, "registry.opentofu.org/hashicorp/aws": at}
	text, _ := json.Marshal(both) // plain values cannot fail
	return "TF_REATTACH_PROVIDERS=" + string(text)
}
