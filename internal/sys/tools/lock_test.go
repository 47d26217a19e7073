package tools

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestALockGoesOnlyWhenTheMirrorHasMovedOn(t *testing.T) {
	const provider = "registry.terraform.io/hashicorp/aws/6.0.0/linux_amd64"
	for _, c := range []struct {
		source       string
		there, stays bool
	}{
		{providers[0].folder() + "/plugins", true, true},
		{providers[0].folder() + "/plugins", false, false},
		{"provider-aws-6.0.0/plugins", true, false},
		{"deploy/plugins", true, false},
		{"plugin-cache", false, true},
	} {
		stack, target := t.TempDir(), filepath.Join(t.TempDir(), c.source, provider)
		link, lock := filepath.Join(stack, ".terraform/providers", provider), filepath.Join(stack, ".terraform.lock.hcl")
		err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(target, link), os.WriteFile(lock, nil, 0o600))
		if c.there {
			err = errors.Join(err, os.MkdirAll(target, 0o700))
		}
		if err := errors.Join(err, ForgetOldPins(stack)); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(lock); (err == nil) != c.stays {
			t.Errorf("%+v: the lock gives %v", c, err)
		}
	}
}
