package main

// provider is a Terraform provider that has bindings.
type provider struct {
	name string
	// constraint is what the provider construct emits by default. It starts at
	// the last prebuilt bindings' version, which importers may still be on.
	constraint string
}

// target is a folder of bindings, with its list of types in types.txt.
type target struct {
	dir, importPath string
	// assembly begins the jsii names, which must differ for bindings to load beside each other.
	assembly string
}

var targets = []target{
	{"internal/providers", "github.com/drydock/drydock/internal/providers", "drydock-provider-"},
	// These stand for what an importer gets from `cdktf get`, which names an assembly after its provider.
	{"examples/importer/generated", "example.com/importer/generated", ""},
}

var providers = []provider{
	{"aws", ">= 6.25.0, < 7.0.0"},
	{"helm", ">= 3.1.1, < 4.0.0"},
	{"kubernetes", ">= 2.38.0, < 4.0.0"},
	{"local", ">= 2.5.0, < 3.0.0"},
}

func (p provider) source() string { return "hashicorp/" + p.name }
