package tools

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl" // the first HCL, in which the engines read their CLI configuration
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/printer"
	"github.com/hashicorp/hcl/hcl/token"
)

// cliConfig is a user's CLI configuration. An engine takes one file or its own usual ones, so to add the mirror is to write another.
type cliConfig struct {
	// settings are all but the credentials and provider_installation, whose blocks are in methods.
	settings, methods []*ast.ObjectItem
	// tokens are the credentials as variables, which keeps them out of that file.
	tokens []string
}

// userConfigFiles lists those that the engine would read.
func userConfigFiles(home string) []string {
	if chosen := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); chosen != "" {
		return []string{chosen}
	}
	main, dir := filepath.Join(home, ".terraformrc"), filepath.Join(home, ".terraform.d")
	if strings.Contains(filepath.Base(os.Getenv("TERRAFORM_BINARY_NAME")), "tofu") {
		xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opentofu")
		main, dir = firstExisting(filepath.Join(home, ".tofurc"), main, filepath.Join(xdg, "tofurc")), firstExisting(dir, xdg)
	}
	files := []string{main}
	entries, _ := os.ReadDir(dir) // most users have none
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

func (c *cliConfig) read(file string) error {
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	parsed, err := hcl.ParseBytes(bytes.TrimPrefix(text, []byte("\ufeff")))
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	top, _ := parsed.Node.(*ast.ObjectList)
	for _, item := range cmp.Or(top, &ast.ObjectList{}).Items {
		switch nameOf(item) {
		case "credentials":
			c.readTokens(item)
		case "provider_installation":
			c.methods = append(c.methods, inside(item)...)
		default:
			c.settings = append(c.settings, item)
		}
	}
	return nil
}

func nameOf(item *ast.ObjectItem) string { return strings.Trim(item.Keys[0].Token.Text, `"`) }

// inside returns what a block holds. A label counts as a block of its own, as it is in JSON.
func inside(block *ast.ObjectItem) []*ast.ObjectItem {
	if len(block.Keys) > 1 {
		return []*ast.ObjectItem{{Keys: block.Keys[1:], Val: block.Val}}
	}
	if object, isObject := block.Val.(*ast.ObjectType); isObject {
		return object.List.Items
	}
	return nil
}

func (c *cliConfig) readTokens(credentials *ast.ObjectItem) {
	for _, host := range inside(credentials) {
		var held struct{ Token string }
		variable := "TF_TOKEN_" + strings.NewReplacer(".", "_", "-", "__").Replace(nameOf(host))
		if hcl.DecodeObject(&held, host.Val) == nil && os.Getenv(variable) == "" {
			c.tokens = append(c.tokens, variable+"="+held.Token)
		}
	}
}

// providersIn lists the addresses of those in a mirror.
func providersIn(mirror string) []string {
	found, _ := fs.Glob(os.DirFS(mirror), "*.*/*/*") // the pattern is well formed
	return found
}

// withMirrors returns the configuration with mirrors before the user's own sources. The registry is not asked for what
// those hold, unless a direct block includes it by name.
func (c *cliConfig) withMirrors(mirrors []string, home string) []byte {
	if len(c.methods) == 0 {
		// What the engine does when it is told nothing.
		for _, implied := range []string{filepath.Join(home, ".terraform.d", "plugins"), filepath.Join(home, ".local", "share", "terraform", "plugins")} {
			if len(providersIn(implied)) > 0 {
				mirrors = append(mirrors, implied)
			}
		}
		c.methods = []*ast.ObjectItem{{Keys: keyOf("direct"), Val: &ast.ObjectType{List: &ast.ObjectList{}}}}
	}
	var overrides, ours, theirs bytes.Buffer
	var mirrored []string
	for _, dir := range mirrors {
		fmt.Fprintf(&ours, "filesystem_mirror {\n  path = %q\n}\n", dir)
		mirrored = append(mirrored, providersIn(dir)...)
	}
	for _, method := range c.methods {
		switch nameOf(method) {
		case "dev_overrides": // which must come first
			write(&overrides, method)
		case "direct":
			exclude(method, mirrored)
			fallthrough
		default:
			write(&theirs, method)
		}
	}
	var text bytes.Buffer
	for _, setting := range c.settings {
		write(&text, setting)
	}
	fmt.Fprintf(&text, "provider_installation {\n%s%s%s}\n", &overrides, &ours, &theirs)
	return text.Bytes()
}

func keyOf(name string) []*ast.ObjectKey {
	return []*ast.ObjectKey{{Token: token.Token{Type: token.IDENT, Text: name}}}
}

func exclude(method *ast.ObjectItem, providers []string) {
	settings, isBlock := method.Val.(*ast.ObjectType)
	if !isBlock || len(settings.List.Filter("include").Items) > 0 {
		return
	}
	if len(settings.List.Filter("exclude").Items) == 0 {
		settings.List.Add(&ast.ObjectItem{Keys: keyOf("exclude"), Assign: token.Pos{Line: 1}, Val: &ast.ListType{}})
	}
	if list, isList := settings.List.Filter("exclude").Items[0].Val.(*ast.ListType); isList {
		for _, provider := range providers {
			list.Add(&ast.LiteralType{Token: token.Token{Type: token.STRING, Text: strconv.Quote(provider)}})
		}
	}
}

func write(text *bytes.Buffer, item *ast.ObjectItem) {
	if _, isBlock := item.Val.(*ast.ObjectType); isBlock {
		item.Assign = token.Pos{} // which JSON has, and a block must not
	}
	_ = printer.Fprint(text, item) // a buffer takes everything
	text.WriteString("\n")
}

// mergeUserConfig writes the user's CLI configuration with the toolbox's providers, and returns the variables that put it to use.
func (t *Toolbox) mergeUserConfig() ([]string, error) {
	if chosen := os.Getenv("TF_CLI_CONFIG_FILE"); strings.HasPrefix(chosen, filepath.Join(t.root, mergedPrefix)) || chosen == t.Mirror() {
		return []string{"TF_CLI_CONFIG_FILE=" + chosen}, nil // a drydock has started this one
	}
	home, _ := os.UserHomeDir() // with none there are no files
	var config cliConfig
	for _, file := range userConfigFiles(home) {
		if err := config.read(file); err != nil {
			return nil, err
		}
	}
	text := config.withMirrors(slices.Clone(t.mirrors), home)
	file := t.configFile(mergedPrefix, text)
	if err := writeOnce(file, text); err != nil {
		return nil, err
	}
	return append(config.tokens, "TF_CLI_CONFIG_FILE="+file), nil
}
