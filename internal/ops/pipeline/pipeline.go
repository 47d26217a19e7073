// Package pipeline writes the GitHub workflows that plan and deploy a platform, and names the roles that they assume.
package pipeline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"text/template"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

//go:embed templates
var templates embed.FS

// SessionSeconds is as long as GitHub lets a job run. Keys that expired sooner would leave a state unsaved.
const SessionSeconds = 6 * 60 * 60

// PlanRole names the role that can only read.
func PlanRole(p *config.Platform) string { return roleName(p, "github-plan") }

// DeployRole names the role that deploys.
func DeployRole(p *config.Platform) string { return roleName(p, "github-deploy") }

func roleName(p *config.Platform, purpose string) string {
	const longestStem = 64 - len("-github-deploy")
	stem := p.Iam.NamePrefix + p.Name + "-" + p.Region
	if len(stem) > longestStem {
		stem = fmt.Sprintf("%s-%.4x", stem[:longestStem-9], sha256.Sum256([]byte(stem)))
	}
	return stem + "-" + purpose
}

// Check says why a pipeline could not deploy a configuration.
func Check(p *config.Platform) error {
	switch {
	case p.State.S3 == nil:
		return errors.New("a pipeline keeps no local state; set `state.s3.bucket`, and run `drydock bootstrap`")
	case p.Profile != "":
		return errors.New("a pipeline has no profile; remove `profile`, and set AWS_PROFILE on your own machine")
	case p.AssumeRole != "" || p.State.S3.AssumeRole != "":
		return errors.New("with `assumeRole`, a pull request's plan would act as the role that deploys; give the pipeline a file that extends this one and resets that key")
	}
	return nil
}

var (
	branchName = regexp.MustCompile(`^\w[\w./-]{0,99}$`)
	plainPath  = regexp.MustCompile(`^[\w.][\w ./@+-]*$`)
)

// CheckBranch refuses a name that a workflow or a trust policy would read as a pattern.
func CheckBranch(name string) error {
	if !branchName.MatchString(name) {
		return fmt.Errorf("--branch %q is not a plain name of a branch; use letters, digits and ./_-", name)
	}
	return nil
}

// Workflows are those of one platform.
type Workflows struct {
	Platform *config.Platform
	// Root is the repository's folder, and ConfigFile a file within it.
	Root, ConfigFile string
	Branch           string
	// Version is that of the drydock to install.
	Version string
}

// Write creates the files, and returns their paths. If either exists, it writes none.
func (w Workflows) Write() (written []string, _ error) {
	files, err := w.render()
	if err != nil {
		return nil, err
	}
	for _, verb := range verbs {
		name := filepath.Join(w.Root, ".github", "workflows", "drydock-"+w.Platform.Name+"-"+verb+".yaml")
		if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s exists, and init overwrites nothing; move it away", name)
		}
		written = append(written, name)
	}
	for i, name := range written {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, files[i], 0o644)); err != nil {
			return nil, fmt.Errorf("cannot write the workflows: %w", err)
		}
	}
	return written, nil
}

var verbs = []string{"plan", "deploy"}

func (w Workflows) render() (files [][]byte, _ error) {
	p := w.Platform
	if err := errors.Join(Check(p), CheckBranch(w.Branch)); err != nil {
		return nil, err
	}
	if p.Account == "" {
		return nil, errors.New("the workflows name their roles by account; set `account` in the configuration")
	}
	file, err := filepath.Rel(w.Root, w.ConfigFile)
	if file = filepath.ToSlash(file); err != nil || !filepath.IsLocal(file) || !plainPath.MatchString(file) {
		return nil, fmt.Errorf("a workflow cannot name %s; put it in the repository, with letters, digits and ./_- in its path", w.ConfigFile)
	}
	roles := "arn:" + awsclient.Place{Region: p.Region}.Partition() + ":iam::" + p.Account + ":role"
	values := map[string]string{
		"Name": p.Name, "Region": p.Region, "Config": file, "Branch": w.Branch, "Version": w.Version, "Seconds": fmt.Sprint(SessionSeconds),
		"PlanRole":   roles + path.Join(cmp.Or(p.Iam.Path, "/"), PlanRole(p)),
		"DeployRole": roles + path.Join(cmp.Or(p.Iam.Path, "/"), DeployRole(p)),
	}
	parsed, err := template.New("").Delims("<<", ">>").ParseFS(templates, "templates/*")
	if err != nil {
		return nil, err
	}
	for _, verb := range verbs {
		var text bytes.Buffer
		if err := parsed.ExecuteTemplate(&text, verb+".yaml.tmpl", values); err != nil {
			return nil, err
		}
		files = append(files, text.Bytes())
	}
	return files, nil
}
