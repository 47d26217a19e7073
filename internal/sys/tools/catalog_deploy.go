package tools

// The tools of a synth and a deploy. An engine on PATH must not be older than the pinned one, which may have written the state.
var (
	terraform = tool{
		name: "terraform", version: "1.15.5", programs: []string{"terraform"},
		onPath:  &versionRule{args: []string{"version"}, allowed: ">= 1.15, < 2"},
		sources: []source{onlyProgram("terraform=1.15.5"), hashiCorpRelease(everywhere)},
	}
	openTofu = tool{
		name: "opentofu", version: "1.11.5", programs: []string{"tofu"},
		onPath: &versionRule{args: []string{"version"}, allowed: ">= 1.11, < 2"},
		sources: []source{onlyProgram("opentofu=1.11.5"), release{
			platforms: everywhere,
			file:      "github.com/opentofu/opentofu/releases/download/v{version}/tofu_{version}_{os}_{arch}.tar.gz",
			checksums: "github.com/opentofu/opentofu/releases/download/v{version}/tofu_{version}_SHA256SUMS",
		}},
	}

	// anyNode is what synthesis runs on.
	anyNode = nodeTool(&versionRule{args: []string{"--version"}, allowed: ">= 20", only: "node", usersHome: true})
	// pinnedNode is for the cdktf CLI, whose pty is built for one version of Node.js, and has no build for 24.
	pinnedNode = nodeTool(nil)

	cdktfCLI = tool{name: "cdktf-cli", version: "0.21.0", programs: []string{"cdktf"}, sources: []source{npmPackage{everywhere}}}

	// AWS publishes no checksum for its installers. From 2.13 on, the CLI heeds AWS_ENDPOINT_URL.
	awsCLI = tool{
		name: "awscli", version: "2.36", programs: []string{"aws"},
		onPath:       &versionRule{args: []string{"--version"}, allowed: ">= 2.13, < 3"},
		sources:      []source{condaForge{platforms: everywhere, packages: []string{"awscli=2.36", sharedPython}}},
		withoutConda: "install version 2 of the AWS CLI with AWS's own installer",
	}

	providers = Set{newestBuild("aws"), newestBuild("kubernetes"), newestBuild("helm"), newestBuild("local")}
)

// sharedPython is the same in every tool, so that its files are on the disk once.
const sharedPython = "python=3.12"

// onlyProgram is a package of conda-forge that needs no other. Only for Linux on x86-64 does it have all that are pinned here.
func onlyProgram(pin string) condaForge {
	return condaForge{platforms: platforms{linuxAMD64}, packages: []string{pin}, alone: true}
}

func hashiCorpRelease(on platforms) release {
	const folder = "releases.hashicorp.com/{program}/{version}/"
	return release{platforms: on, file: folder + "{program}_{version}_{os}_{arch}.zip", checksums: folder + "{program}_{version}_SHA256SUMS"}
}

func nodeTool(onPath *versionRule) tool {
	const folder, archive = "nodejs.org/dist/v{version}/", "node-v{version}-{os}-{arch}"
	return tool{
		name: "nodejs", version: "22.22.3", programs: []string{"node", "npm", "npx"}, onPath: onPath,
		sources: []source{
			condaForge{platforms: platforms{linuxAMD64}, packages: []string{"nodejs=22.22.3"}},
			release{
				platforms: everywhere, file: folder + archive + ".tar.gz", checksums: folder + "SHASUMS256.txt",
				inside: archive, whole: true, spelling: map[string]string{"amd64": "x64"},
			},
		},
	}
}
