package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestAJobIsJudgedAgainstTheClients(t *testing.T) {
	const count = "count = 1"
	requireOneFault(t, map[string]faultCase{
		"CNI":    {withJobs(t, claiming(count, `network { mode = "cni/own" }`)), "nomad.jobs[0]: ...on line 4 asks for the network mode cni/own...use bridge"},
		"Consul": {withJobs(t, claiming(count, "service {}")), `nomad.jobs[0]: ...on line 4 has a service with no provider...provider = "nomad"`},
		"memory": {withJobs(t, claiming(count, "task \"a\" {\nresources { memory = 7800 }\n}")), "nomad.jobs[0]: ...on line 5 ...m7i.large has 8192 MiB...512 of Drydock's own jobs"},
	}, false)
}

func TestScriptsAreParsed(t *testing.T) {
	onCreate := func(text string) []string {
		file := filepath.Join(t.TempDir(), "start.sh")
		synth.Must(t, os.WriteFile(file, []byte("#!/bin/bash\n"+text), 0o644))
		return sections(hyperPod("onCreate: "+file+", ", "instanceType: ml.g5.8xlarge"))
	}
	requireOneFault(t, map[string]faultCase{
		"onCreate's helper":  {onCreate("source ./disks.sh"), "hyperpod.onCreate: ...sources disks.sh on line 2...download it first"},
		"onCreate's syntax":  {onCreate("case a in"), "hyperpod.onCreate: ...syntax error on line 2"},
		"user data's helper": {sections(small(`userData: "#!/bin/bash\npython3 tune.py"`)), "nodeGroups.b.userData: runs tune.py on line 2"},
		"user data's syntax": {sections(small(`userData: "#!/bin/bash\n\ndone"`)), "nodeGroups.b.userData: has a syntax error on line 3"},
	}, false)
}
