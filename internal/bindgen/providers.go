package main

// provider is a Terraform provider that has bindings.
type provider struct {
	name string
	// constraint is what the provider construct emits by default. It starts at
	// the last prebuilt bindings' version, which importers may still be on.
	constraint string
}

var providers = []provider{
	{"aws", ">= 6.25.0, < 7.0.0"},
	{"helm", ">= 3.1.1, < 4.0.0"},
	{"kubernetes", ">= 2.38.0, < 4.0.0"},
	{"local", ">= 2.5.0, < 3.0.0"},
}

func (p provider) source() string { return "hashicorp/" + p.name }

// assembly is a jsii name of our own, so that an importer's bindings load beside ours.
func (p provider) assembly() string { return "drydock-provider-" + p.name }
