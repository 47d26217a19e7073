package stage

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

var reattachLine = regexp.MustCompile(`TF_REATTACH_PROVIDERS='(.*)'`)

// startProvider starts one AWS provider for every command to share, since
// hashing and starting its 1.3 GB each time would be most of a rehearsal.
func (s *Stage) startProvider(ctx context.Context) (reattach string, err error) {
	const name = "aws-provider"
	program, err := s.Tools.Provider("aws")
	if err != nil {
		return "", err
	}
	// With -debug it would log every call in full.
	quiet := []string{"TF_LOG_SDK=off", "TF_LOG_PROVIDER_AWS=error", "TF_LOG_AWS_BASE=off"}
	if err := s.launch(service{name: name, program: program, args: []string{"-debug"}, env: quiet}); err != nil {
		return "", err
	}
	var announced map[string]json.RawMessage
	err = s.await(ctx, name, func(context.Context) error {
		text, err := os.ReadFile(s.LogFile(name))
		if err != nil {
			return err
		}
		match := reattachLine.FindSubmatch(text)
		if match == nil {
			return errors.New("it has not said where it listens")
		}
		return json.Unmarshal(match[1], &announced)
	})
	if err != nil {
		return "", err
	}
	registry := "registry.terraform.io"
	if filepath.Base(s.Engine) == "tofu" {
		registry = "registry.opentofu.org"
	}
	renamed := map[string]json.RawMessage{}
	for _, connection := range announced {
		renamed[registry+"/hashicorp/aws"] = connection
	}
	text, err := json.Marshal(renamed)
	return string(text), err
}
