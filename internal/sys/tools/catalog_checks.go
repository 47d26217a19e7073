package tools

// The tools of Drydock's own tests. What they find depends on their version, so none on PATH will do.
var (
	linters = Set{
		checker("golangci-lint", "2.12.2", condaForge{alone: true}),
		checker("actionlint", "1.7.12", condaForge{alone: true}),
		checker("shellcheck", "0.11.0", condaForge{}),
		checker("cfn-lint", "1.47.1", condaForge{packages: []string{sharedPython}, pythonMain: "cfnlint.runner"}),
	}
	scanners = Set{
		checker("trivy", "0.70.0", condaForge{alone: true}),
		checker("checkov", "3.2.489", condaForge{}),
	}

	// archivedProviders are those of the archived prebuilt bindings.
	archivedProviders = Set{
		providerTool("hashicorp/aws", "6.25.0"), providerTool("hashicorp/kubernetes", "2.38.0"),
		providerTool("hashicorp/helm", "3.1.1"), providerTool("hashicorp/local", "2.9.0"),
	}
	// cdktnCLI is the maintained fork of the cdktf CLI.
	cdktnCLI = tool{name: "cdktn-cli", version: "0.24.0", programs: []string{"cdktn"}, sources: []source{npmPackage{everywhere}}}
)

func checker(name, version string, from condaForge) tool {
	from.platforms, from.packages = everywhere, append([]string{name + "=" + version}, from.packages...)
	return tool{name: name, version: version, programs: []string{name}, sources: []source{from}}
}
