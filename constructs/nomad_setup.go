package constructs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/providers/aws/ssmassociation"
	"github.com/drydock/drydock/internal/providers/aws/ssmdocument"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const ssmDocumentLimit = 64000

// nomadContent is what the options have a cluster run, as it was read and checked.
type nomadContent struct {
	jobs        []nomadscript.Job
	definitions []nomadscript.Definition
	// ingress is Traefik's job, or nil.
	ingress []byte
	// bridge says, by pool, whether its clients get the CNI plugins.
	bridge map[string]bool
}

func (o NomadClusterOptions) setupScript(region, operatorSecret string, storage *EfsVolumes, content nomadContent) string {
	setup := nomadscript.Setup{
		Region: region, OperatorSecret: operatorSecret, Clients: o.lastingClients(),
		Jobs: content.jobs, Definitions: content.definitions, IngressJob: content.ingress,
	}
	if o.Ingress != nil {
		if pool, present := o.Pools()[o.Ingress.NodePool]; present && !pool.Spot {
			setup.IngressClients = *pool.Count
		}
	}
	if storage != nil {
		if setup.PluginJob, setup.Volumes = storage.PluginJob(), storage.Specs(); len(o.NodePools) > 0 {
			setup.PluginJob = nomadscript.InAllPools(setup.PluginJob)
		}
		if o.Sample && len(setup.Volumes) > 0 {
			setup.SampleVolume = slices.Min(slices.Collect(maps.Keys(setup.Volumes)))
		}
	}
	return setup.Script()
}

// checkDocumentSize renders the document with room for what only Terraform knows.
func (o NomadClusterOptions) checkDocumentSize(faults *fault.List, storage *EfsVolumes, content nomadContent) {
	if storage != nil {
		longest := EfsVolumes{FileSystemID: strings.Repeat("x", 43), PluginImage: storage.PluginImage, PluginMemoryMiB: storage.PluginMemoryMiB, AccessPointIDs: map[string]string{}}
		for id := range storage.AccessPointIDs {
			longest.AccessPointIDs[id] = strings.Repeat("x", 45)
		}
		storage = &longest
	}
	// Go escapes as Terraform's jsonencode does, and a string always encodes.
	script, _ := json.Marshal(o.setupScript(strings.Repeat("x", 30), strings.Repeat("x", 256), storage, content))
	if excess := len(nomadscript.Document(string(script))) - ssmDocumentLimit; excess > 0 {
		faults.Add(fault.At("jobs"), "", fmt.Sprintf("are about %d bytes too long for an SSM document's 64 KB, with Drydock's own script", excess*3/4),
			"list fewer files here, and submit the others with `nomad job run`")
	}
}

// runOnServers has every server run a script, now and when it first comes online. It returns the document's name.
func (c nomadBuilder) runOnServers(id, infix, text string, asDocument func(string) string, ready ...dependable) (string, ssmassociation.SsmAssociation) {
	script := cdktf.NewTerraformLocal(c.scope, new(id+"-script"), tftext.Escape(text)).AsString()
	document := ssmdocument.NewSsmDocument(c.scope, &id, &ssmdocument.SsmDocumentConfig{
		Provider: c.provider, DependsOn: c.after(),
		// A new name replaces the association, and only a new association is waited for.
		Name:         new("drydock-" + *namePrefix(c.Name, 96-len(infix)) + infix + *cdktf.Fn_Substr(cdktf.Fn_Sha256(script), number(0), number(16))),
		DocumentType: new("Command"),
		Content:      new(asDocument(*cdktf.Fn_Jsonencode(script))),
	})
	association := ssmassociation.NewSsmAssociation(c.scope, new(id+"-run"), &ssmassociation.SsmAssociationConfig{
		Provider: c.provider, DependsOn: c.after(ready...),
		Name:                         document.Name(),
		Targets:                      []*ssmassociation.SsmAssociationTargets{{Key: new("tag:" + nomadscript.ServerTag), Values: &[]*string{&c.id}}},
		WaitForSuccessTimeoutSeconds: number(1800),
	})
	return *document.Name(), association
}
