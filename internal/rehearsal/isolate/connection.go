package isolate

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// connectionsOf returns the blocks in which a provider is told how to reach a cluster.
func connectionsOf(provider *rootmodule.Block, source string) []*rootmodule.Block {
	if _, isClient := proxiedSince[source]; !isClient {
		return nil
	}
	if source == helm {
		return provider.Blocks("kubernetes", 0)
	}
	return []*rootmodule.Block{provider}
}

// namesOwnCluster reports whether a connection is to a cluster that the user has, and not to one that the code makes or looks up.
func namesOwnCluster(settings *rootmodule.Block, scope *hcl.EvalContext) bool {
	_, fixedHost := settings.Attribute("host").TextIn(scope)
	token, _ := settings.Attribute("token").TextIn(scope)
	signsIn := settings.Has("token") || settings.Has("exec")
	return !settings.Has("host") || fixedHost || token != "" || !signsIn && slices.ContainsFunc(connection.dropped, settings.Has)
}

// rewriteConnection leaves a connection that follows from the code to be judged. Any other is emptied, so that the rehearsal's kubeconfig decides.
func (w *rewriter) rewriteConnection(settings *rootmodule.Block) {
	settings.Remove(connection.dropped...)
	if namesOwnCluster(settings, w.scope) {
		settings.Remove(append([]string{"load_config_file"}, connection.kept...)...)
		w.UsesKubeconfig = true
		w.note(settings.Place, "the connection to a cluster, by one to the rehearsal's newest")
		return
	}
	for _, exec := range settings.Blocks("exec", 0) {
		exec.Remove("env")
		if asksForToken(exec, w.scope) {
			exec.Attribute("command").Replace(rootmodule.Quote(w.TokenProgram))
		}
	}
}

// unconfiguredClient finds a resource in Kubernetes whose provider no block tells where to connect, so that the environment does.
func unconfiguredClient(c *rootmodule.Copy) (rootmodule.Place, bool) {
	configured := map[string]bool{}
	for _, folder := range c.Folders {
		for _, provider := range folder.Blocks("provider", 1) {
			source := folder.SourceOf(provider)
			configured[source] = configured[source] || len(connectionsOf(provider, source)) > 0
		}
	}
	for _, folder := range c.Folders {
		for _, resource := range folder.Resources() {
			if source := folder.SourceOf(resource); proxiedSince[source] != "" && !configured[source] {
				return resource.Place, true
			}
		}
	}
	return rootmodule.Place{}, false
}
