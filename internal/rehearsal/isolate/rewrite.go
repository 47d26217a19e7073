package isolate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// Surroundings are what stands in for the user's own.
type Surroundings struct {
	// TokenProgram is run in the place of `aws eks get-token`.
	TokenProgram string
	// State returns the local file to read for a terraform_remote_state of the root module or of another.
	State func(remote *rootmodule.Block, scope *hcl.EvalContext) string
	// Chart turns the HCL of a release's repository, chart and version into that of a local repository and chart.
	Chart func(repository, chart, version string) (string, string)
}

// Result says what Rewrite has done.
type Result struct {
	// UsesKubeconfig says that some provider now goes by KUBE_CONFIG_PATH.
	UsesKubeconfig bool
	// Replaced describes, for a report, what is not as the user wrote it.
	Replaced []string
}

type rewriter struct {
	Surroundings
	Result
	into  string
	scope *hcl.EvalContext
}

func (w *rewriter) note(at rootmodule.Place, what string) {
	w.Replaced = append(w.Replaced, fmt.Sprintf("%s: %s", at, what))
}

// Rewrite edits a copy that has no refusals. The engine must also be given KUBE_PROXY_URL, since a cluster's host
// is not known before it runs and HTTPS_PROXY does not hold for loopback.
func Rewrite(c *rootmodule.Copy, scope *hcl.EvalContext, around Surroundings) (Result, error) {
	w := &rewriter{Surroundings: around, into: c.Into}
	if at, found := unconfiguredClient(c); found {
		w.UsesKubeconfig = true
		w.note(at, "the cluster that your environment names for a provider with no settings, by the rehearsal's newest")
	}
	before, after, _ := strings.Cut(w.confined("\x00"), "\x00")
	for _, folder := range c.Folders {
		folder.WrapArguments(fileFunctions, before, after)
	}
	if err := c.Save(); err != nil {
		return w.Result, err
	}
	for _, folder := range c.Folders {
		w.scope = scopeOf(c, folder, scope)
		w.rewriteSettings(folder, folder == c.Root.Folder)
		for _, provider := range folder.Blocks("provider", 1) {
			w.rewriteProvider(provider, folder.SourceOf(provider))
		}
		for _, resource := range folder.Resources() {
			w.rewriteResource(folder, resource)
		}
	}
	return w.Result, c.Save()
}

func (w *rewriter) rewriteSettings(folder *rootmodule.Folder, isRoot bool) {
	for _, block := range folder.Blocks("terraform", 0) {
		for _, name := range []string{"backend", "cloud", "state_store"} {
			if isRoot && block.Has(name) {
				w.note(block.PlaceOf(name), "the "+name+" block, by a new local state")
			}
		}
		block.Remove(terraformSettings.dropped...)
	}
	for _, file := range folder.Files() {
		if file.Has("import") {
			w.note(file.PlaceOf("import"), "what is imported, by new resources")
			file.Remove("import")
		}
	}
}

func (w *rewriter) rewriteProvider(provider *rootmodule.Block, source string) {
	provider.Remove(providers[source].dropped...)
	if source == AWS && slices.ContainsFunc(providers[AWS].dropped, provider.Has) {
		w.note(provider.Place, "the credentials and endpoints of provider "+provider.Labels[0]+", by the rehearsal's")
	}
	for _, settings := range connectionsOf(provider, source) {
		w.rewriteConnection(settings)
	}
}

func (w *rewriter) rewriteResource(folder *rootmodule.Folder, resource *rootmodule.Block) {
	kind := resource.Labels[0]
	for _, name := range pathArguments[kind] {
		wrap(resource.Attribute(name), w.confined)
	}
	switch {
	case slices.Contains(dials, kind):
		wrap(resource.Attribute("url"), proxied)
	case slices.Contains(releases, kind):
		w.rewriteRelease(folder, resource)
	case kind == "terraform_remote_state":
		w.note(resource.Place, "remote state "+resource.Labels[1]+", by the outputs of earlier folders")
		resource.Remove("workspace")
		wrap(resource.Attribute("backend"), func(string) string { return `"local"` })
		wrap(resource.Attribute("config"), func(string) string { return "{ path = " + rootmodule.Quote(w.State(resource, w.scope)) + " }" })
	}
}

func (w *rewriter) rewriteRelease(folder *rootmodule.Folder, release *rootmodule.Block) {
	release.Remove(chartCredentials...)
	// A module that passes a post-renderer on mostly has none, so it is left out and not refused.
	release.Remove("postrender")
	if !release.Has("chart") {
		return // it overrides other arguments of a release
	}
	repository, chart := w.Chart(release.Attribute("repository").Source(), w.confined(release.Attribute("chart").Source()), release.Attribute("version").Source())
	folder.Set(release, "repository", repository)
	folder.Set(release, "chart", chart)
}

// wrap gives an attribute, if it is set, a value made from its own.
func wrap(attribute *rootmodule.Attribute, around func(source string) string) {
	if attribute != nil {
		attribute.Replace(around(attribute.Source()))
	}
}

// unlessNull returns HCL that has the value of an expression in `it`, and computes another from that.
func unlessNull(source, computed string) string {
	return "[for it in [" + source + "] : it == null ? null : (" + computed + ")][0]"
}

// confined moves a path that leads out of the copy to the same place inside it. The engine does so, since only it knows the path.
func (w *rewriter) confined(source string) string {
	into := rootmodule.Quote(w.into)
	return unlessNull(source, fmt.Sprintf(`substr(abspath(it), 0, length(%[1]s) + 1) == format("%%s/", %[1]s) ? it : format("%%s%%s", %[1]s, abspath(it))`, into))
}

// proxied sends a URL through the proxy, which one of loopback or of plain TLS would pass by. Over HTTP a refusal would be taken for the answer.
func proxied(source string) string {
	return unlessNull(source, `replace(replace(it, "/(?i)^(tls|http):/", "https:"), "/(?i)^(\\w+:..)([^?#@\\x2f]*@)?(localhost|127\\.[0-9.]*|\\[[^\\]]*\\])/", "$${1}this-machine.invalid")`)
}
