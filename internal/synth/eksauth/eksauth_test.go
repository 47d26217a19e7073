package eksauth_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/eksauth"
)

const fakeAWS = `#!/bin/sh
if [ "$1" = sts ]; then
  printf '<%s>' "$@" >&2
  [ -z "$REFUSE" ] || exit 254
  printf 'id\tse/cr+et\ttoken=\n'
else
  echo "$AWS_ACCESS_KEY_ID $AWS_SECRET_ACCESS_KEY $AWS_SESSION_TOKEN: $*"
fi
`

func TestATokenComesFromTheRolesOwnSession(t *testing.T) {
	bin := t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "aws"), []byte(fakeAWS), 0o700); err != nil {
		t.Fatal(err)
	}
	run := func(env ...string) (stdout, stderr string, err error) {
		command, args := eksauth.Caller{Profile: "our $team", Role: "arn:role", ExternalID: "-x/1"}.Exec("demo", "eu-west-1")
		var said strings.Builder
		cmd := exec.Command(command, args...)
		cmd.Env, cmd.Stderr = append([]string{"PATH=" + bin}, env...), &said
		out, err := cmd.Output()
		return string(out), said.String(), err
	}
	token, asked, err := run()
	if err != nil || token != "id se/cr+et token=: eks get-token --cluster-name demo --region eu-west-1 --output json\n" {
		t.Errorf("the token is %q (%v)", token, err)
	}
	if !strings.Contains(asked, "<--role-arn=arn:role><--role-session-name=drydock><--external-id=-x/1><--profile=our $team>") {
		t.Errorf("STS was asked %s", asked)
	}
	if token, _, err := run("REFUSE=1"); err == nil || token != "" {
		t.Errorf("with the role refused, the token is %q (%v)", token, err)
	}
}
