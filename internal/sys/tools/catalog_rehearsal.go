package tools

// KubernetesVersion is that of a rehearsal's control planes.
const KubernetesVersion = "1.34.3"

// The servers of a rehearsal, and their clients.
var (
	// The gateway fills the gaps of exactly this version, so none on PATH will do.
	moto = tool{
		name: "moto", version: "5.1.22", programs: []string{"moto_server"},
		sources:      []source{condaForge{platforms: everywhere, packages: []string{"moto=5.1.22", sharedPython}}},
		withoutConda: containerRemedy,
	}

	// conda-forge's newest etcd is 3.4, which its makers never built for macOS on ARM.
	etcd = tool{
		name: "etcd", version: "3", programs: []string{"etcd"},
		onPath:  &versionRule{args: []string{"--version"}, allowed: ">= 3.4.16, < 4"},
		sources: []source{onlyProgram("etcd=3.4.16"), etcdRelease(linux, ".tar.gz"), etcdRelease(macOS, ".zip")},
	}

	kubernetesServers = tool{
		name: "kubernetes-server", version: KubernetesVersion, programs: []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"},
		onPath: &versionRule{args: []string{"--version"}, allowed: KubernetesVersion},
		sources: []source{
			condaForge{platforms: platforms{linuxAMD64, darwinARM64}, packages: []string{"kubernetes-server=" + KubernetesVersion}, alone: true},
			kubernetesRelease(linux),
		},
		elsewhere:    "neither Kubernetes nor conda-forge builds its servers for that platform",
		withoutConda: containerRemedy,
	}
	kubectl = tool{
		name: "kubectl", version: KubernetesVersion, programs: []string{"kubectl"},
		onPath:  &versionRule{args: []string{"version", "--client"}, allowed: ">= 1.33"},
		sources: []source{onlyProgram("kubernetes-client=" + KubernetesVersion), kubernetesRelease(everywhere)},
	}
	helm = tool{
		name: "helm", version: "4.2.0", programs: []string{"helm"},
		onPath: &versionRule{args: []string{"version", "--short"}, allowed: ">= 3.18, < 5"},
		sources: []source{onlyProgram("kubernetes-helm=4.2.0"), release{
			platforms: everywhere, inside: "{os}-{arch}",
			file: "get.helm.sh/helm-v{version}-{os}-{arch}.tar.gz", checksums: "get.helm.sh/helm-v{version}-{os}-{arch}.tar.gz.sha256sum",
		}},
	}

	nomad = tool{
		name: "nomad", version: "1.11.3", programs: []string{"nomad"},
		onPath:    &versionRule{args: []string{"version"}, allowed: "~> 1.11.3"},
		sources:   []source{onlyProgram("nomad=1.11.3"), hashiCorpRelease(linux)},
		elsewhere: "each agent of a rehearsal runs Linux's boot scripts, on an address in 127.0.0.0/8 that macOS lacks",
	}
	jq = tool{
		name: "jq", version: "1.8.2", programs: []string{"jq"},
		onPath: &versionRule{args: []string{"--version"}, allowed: ">= 1.7"},
		sources: []source{condaForge{platforms: platforms{linuxAMD64}, packages: []string{"jq=1.8.2"}}, release{
			platforms: everywhere, spelling: map[string]string{"darwin": "macos"},
			file:      "github.com/jqlang/jq/releases/download/jq-{version}/jq-{os}-{arch}",
			checksums: "github.com/jqlang/jq/releases/download/jq-{version}/sha256sum.txt",
		}},
	}
	traefik = tool{
		name: "traefik", version: "3.7.1", programs: []string{"traefik"},
		onPath: &versionRule{args: []string{"version"}, allowed: "~> 3.7.1"},
		sources: []source{onlyProgram("traefik=3.7.1"), release{
			platforms: everywhere,
			file:      "github.com/traefik/traefik/releases/download/v{version}/traefik_v{version}_{os}_{arch}.tar.gz",
			checksums: "github.com/traefik/traefik/releases/download/v{version}/traefik_v{version}_checksums.txt",
		}},
	}
)

func etcdRelease(on platforms, extension string) release {
	const folder, archive = "github.com/etcd-io/etcd/releases/download/v3.6.5/", "etcd-v3.6.5-{os}-{arch}"
	return release{platforms: on, file: folder + archive + extension, checksums: folder + "SHA256SUMS", inside: archive}
}

func kubernetesRelease(on platforms) release {
	const file = "dl.k8s.io/v{version}/bin/{os}/{arch}/{program}"
	return release{platforms: on, file: file, checksums: file + ".sha256"}
}
