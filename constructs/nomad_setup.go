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

func (o NomadClusterOptions) setupScript(region, operatorSecret string, storage *EfsVolumes, jobs [][]byte) string {
	setup := nomadscript.Setup{Region: region, OperatorSecret: operatorSecret, Clients: *o.Clients.Count, Jobs: jobs}
	if storage != nil {
		setup.PluginJob, setup.Volumes = storage.PluginJob(), storage.Specs()
		if o.Sample && len(setup.Volumes) > 0 {
			setup.SampleVolume = slices.Min(slices.Collect(maps.Keys(setup.Volumes)))
		}
	}
	return setup.Script()
}

// checkDocumentSize renders the document with room for what only Terraform knows.
func (o NomadClusterOptions) checkDocumentSize(faults *fault.List, storage *EfsVolumes, jobs [][]byte) {
	if storage != nil {
		longest := EfsVolumes{FileSystemID: strings.Repeat("x", 43), PluginImage: storage.PluginImage, PluginMemoryMiB: storage.PluginMemoryMiB, AccessPointIDs: map[string]string{}}
		for id := range storage.AccessPointIDs {
			longest.AccessPointIDs[id] = strings.Repeat("x", 45)
		}
		storage = &longest
	}
	// Go escapes as Terraform's jsonencode does, and a string always encodes.
	script, _ := json.Marshal(o.setupScript(strings.Repeat("x", 30), strings.Repeat("x", 256), storage, jobs))
	if excess := len(nomadscript.Document(string(script))) - ssmDocumentLimit; excess > 0 {
		faults.Add(fault.At("jobs"), "", fmt.Sprintf("are about %d bytes too long for an SSM document's 64 KB, with Drydock's own script", excess*3/4),
			"list fewer files here, and submit the others with `nomad job run`")
	}
}

// setup has every server run the script, now and when it first comes online. It returns the document's name.
func (c nomadBuilder) setup(jobs [][]byte, ready ...dependable) (string, cdktf.TerraformResource) {
	text := c.setupScript(c.Region, c.secrets.operator, c.Storage, jobs)
	script := cdktf.NewTerraformLocal(c.scope, new("setup-script"), tftext.Escape(text)).AsString()
	document := ssmdocument.NewSsmDocument(c.scope, new("setup"), &ssmdocument.SsmDocumentConfig{
		Provider: c.provider, DependsOn: c.after(),
		// A new name replaces the association, and only a new association is waited for.
		Name:         new("drydock-" + *namePrefix(c.Name, 90) + "nomad-" + *cdktf.Fn_Substr(cdktf.Fn_Sha256(script), number(0), number(16))),
		DocumentType: new("Command"),
		Content:      new(nomadscript.Document(*cdktf.Fn_Jsonencode(script))),
	})
	association := ssmassociation.NewSsmAssociation(c.scope, new("setup-run"), &ssmassociation.SsmAssociationConfig{
		Provider: c.provider, DependsOn: c.after(ready...),
		Name:                         document.Name(),
		Targets:                      []*ssmassociation.SsmAssociationTargets{{Key: new("tag:" + nomadscript.ServerTag), Values: &[]*string{&c.id}}},
		WaitForSuccessTimeoutSeconds: number(1800),
	})
	return *document.Name(), association
}
