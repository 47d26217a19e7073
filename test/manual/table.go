package manual

const preparesTheShell = "it only prepares the shell, and each scene has its own folder and variables"

// table says what becomes of each documented command. A pattern matches the first words of a call, and the first row that matches counts.
var table = []row{
	excuse(preparesTheShell, `cd`),
	excuse("the reader fills in a part of it", `.*`+Placeholder+`\S*`),
	excuse("it is these tests, or a part of them", `make (test|test-full|lint|cross|bench)|go (test|vet)`),
	excuse("it rewrites files of the repository", `make (snapshots|scans|mistakes|arguments|bindings|instances|facts)`),
	excuse("it needs the internet", `make tools|drydock (tools install|fetch)|drydock .*--(live|fetch-charts)|git clone|curl|gh|helm .*--repo|go (get|mod)|go (install|run) \S+@\S+`),
	excuse("it needs Docker", `docker|id -u`),
	excuse("it builds a release for every system, or needs one", `make release|tar|sha256sum|shasum|install|sudo`),
	excuse("it needs Nomad's machines on AWS", `nomad|aws ssm|drydock output nomad`),
	excuse("it needs pods that really run", `kubectl (.* )?(logs|exec|port-forward)`),
	excuse("it needs the reader's own workloads", `kubectl rollout`),
	excuse("each example takes minutes, and has a test of its own in test/rehearsal", `(make|drydock) (rehearse|deploy) (.* )?(CONFIG=|--config )examples/\S+`),
	excuse("it needs a cluster that Drydock did not build, as test/rehearsal/adopt_test.go makes", `drydock adopt|drydock .*--config prod/drydock.yaml`),

	run(InProject, `drydock (.* )?--help|drydock init (.* )?--ci`),
	run(BeforeDeploy, `drydock check \S*plan.json|terraform (init|plan|show)`),
	run(InProject, `drydock (--version|version|help|completion|check|synth|graph|cost|policy|config|resources|schema)`),
	run(InProject, `make check|git show|eval|sh -c`),
	run(InEmptyFolder, `drydock init|mkdir`),
	run(InCheckout, `make (help|build|synth)|go install \./cmd/drydock`),
	run(Rehearsing, `(drydock|make) rehearse`),
	run(BeforeDeploy, `drydock bootstrap`),
	run(Deployed, `(drydock|make) plan|drydock deploy (.* )?--plan`),
	run(Deploying, `(drydock|make) deploy$`),
	run(Deployed, `(drydock|make|cdktf) deploy|drydock (doctor|status|verify|output|kubeconfig|terraform|tools run)|cdktf diff|kubectl|aws`),
	run(DestroyingAStack, `make destroy (.* )?STACK=\S+|drydock destroy [a-z]\S*`),
	run(Destroying, `(drydock|make|cdktf) destroy`),
	run(Destroyed, `drydock sweep`),
}
