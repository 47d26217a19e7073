package stage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
	program, err := s.Tools.Provider("aws")
	if err != nil {
		return direct, lean, err
	}
	if err := s.launch(service{name: providerName, program: program, args: []string{"-debug"}, env: providerEnv}); err != nil {
		return direct, lean, err
	}
	err = s.await(ctx, providerName, func(context.Context) (err error) {
		direct, err = announcedIn(s.LogFile(providerName))
		return err
	})
	if err != nil {
		return direct, lean, err
	}
	lean = direct
	lean.Addr.String = s.path("tmp", "lean")
	if s.Schema, err = leanschema.Start(ctx, direct.Addr.String, lean.Addr.String); err != nil {
		return direct, lean, fmt.Errorf("%w; see %s", err, s.LogFile(providerName))
	}
	s.closers.add(s.Schema.Close)
	return direct, lean, nil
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

// reattachTo returns the variable that sends the engine to a running AWS provider.
func (s *Stage) reattachTo(at attachment) string {
	registry := "registry.terraform.io"
	if filepath.Base(s.Engine) == "tofu" {
		registry = "registry.opentofu.org"
	}
	text, _ := json.Marshal(map[string]attachment{registry + "/hashicorp/aws": at}) // plain values cannot fail
	return "TF_REATTACH_PROVIDERS=" + string(text)
}
