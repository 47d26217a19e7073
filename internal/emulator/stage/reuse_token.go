package stage

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"

	"github.com/drydock/drydock/internal/sys/tools"
)

//go:embed reuse_token.sh
var reuseToken []byte

// reusingTokens returns an environment whose `aws` reuses the tokens of the real one, which takes half a second
// to start. Each provider of each plan and apply asks for a token, and a token lasts fifteen minutes.
func reusingTokens(env []string, dir, cli string) ([]string, error) {
	bin := filepath.Join(dir, "bin")
	return tools.FirstOnPath(env, bin), errors.Join(
		os.MkdirAll(bin, 0o700),
		os.WriteFile(filepath.Join(bin, "aws"), reuseToken, 0o700),
		os.WriteFile(filepath.Join(dir, "cli"), []byte(cli+"\n"), 0o600),
	)
}
