package deploy

import (
	"fmt"
	"os/exec"

	"github.com/drydock/drydock/internal/sys/tools"
)

// FindEngine returns the path of the engine that TERRAFORM_BINARY_NAME chooses, as the cdktf CLI would.
func FindEngine(box *tools.Toolbox) (string, error) {
	name := tools.EngineName()
	path, err := exec.LookPath(box.Path(name))
	if err != nil {
		return "", fmt.Errorf("TERRAFORM_BINARY_NAME names %q, which is not a program; set it to terraform or tofu", name)
	}
	return path, nil
}
