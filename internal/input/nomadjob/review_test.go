package nomadjob_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/input/nomadjob"
)

func twoClients() *nomadjob.Cluster {
	return &nomadjob.Cluster{
		Version: "1.11.3", Clients: 2, InstanceType: "m7i.large", Architecture: "x86_64", Zones: []string{"us-west-2a", "us-west-2b"},
		VCPUs: 2, MemoryMiB: 8192, DiskGiB: 50,
	}
}

// parts are what a case puts into a sound job: on lines 1, 3, 5, 7 and 9.
type parts struct{ file, job, group, task, config string }

func (p parts) text() string {
	driver := `driver = "docker"`
	if strings.HasPrefix(p.task, "driver") {
		driver = ""
	}
	return fmt.Sprintf("%s\njob \"a\" {\n%s\ngroup \"a\" {\n%s\ntask \"a\" {\n%s\nconfig {\n%s\n}\n%s\n}\n}\n}\n", p.file, p.job, p.group, p.task, p.config, driver)
}

// in writes a block, with its lines divided by "; ".
func in(kind, lines string) string {
	return kind + " {\n" + strings.ReplaceAll(lines, "; ", "\n") + "\n}\n"
}

func template(data string) string { return "template {\ndata = <<EOT\n" + data + "\nEOT\n}" }

func admit(t *testing.T, cluster *nomadjob.Cluster, p parts) string {
	t.Helper()
	job, err := nomadjob.Parse([]byte(p.text()))
	if err != nil {
		t.Fatalf("%v in\n%s", err, p.text())
	}
	var lines []string
	for _, problem := range nomadjob.AdmitTo(map[string]*nomadjob.Cluster{"default": cluster}, job) {
		if problem.Remedy == "" || problem.Line == 0 {
			t.Errorf("%+v has no line or no remedy", problem)
		}
		lines = append(lines, map[bool]string{true: "warning: "}[problem.Warning]+problem.What)
	}
	return strings.Join(lines, "\n")
}

var static80 = in("network", in(`port "http"`, "static = 80"))

func TestWhatTheClientsLackIsNamed(t *testing.T) {
	where := func(lines string) parts { return parts{group: in("constraint", lines)} }
	for want, p := range map[string]parts{
		"has the variable tag with no default":               {file: in(`variable "tag"`, "type = string")},
		"reads the file ./site.conf":                         {task: in("template", `data = file("./site.conf")`)},
		"asks for the region us-west-2":                      {job: `region = "us-west-2"`},
		"asks for the datacenters us-*":                      {job: `datacenters = ["us-*"]`},
		"asks for the datacenters east":                      {file: in("variables", `dcs = ["east"]`), job: "datacenters = var.dcs"},
		"asks for the node pool gpu":                         {job: `node_pool = "gpu"`},
		"is a multiregion job":                               {job: "multiregion {}"},
		"asks for the network mode bridge":                   {group: in("network", `mode = "bridge"`)},
		"asks for the network mode cni/own":                  {file: in("locals", `mode = "cni/${local.name}"; name = var.name`) + in(`variable "name"`, `default = "own"`), group: in("network", "mode = local.mode")},
		"asks for the host network public":                   {group: in("network", in(`port "a"`, `host_network = "public"`))},
		"asks for the static port 80 in 3":                   {group: "count = 3\n" + static80},
		"asks for the static port 4646":                      {group: in("network", in(`port "a"`, "static = 4646"))},
		"warning: asks for the static port 80, which leaves": {job: in("update", "canary = 1"), group: "count = 2\n" + static80},
		"uses the port web":                                  {group: static80, config: `ports = ["web"]`},
		"uses the port admin":                                {group: static80 + in("service", `provider = "nomad"; port = "http"; `+in("check", `port = "admin"`))},
		"has a service with no provider":                     {task: in("service", `name = "a"`)},
		"registers a service in Consul":                      {group: in(`dynamic "service"`, `for_each = ["consul", "consul"]; `+in("content", "provider = service.value"))},
		"joins Consul's service mesh":                        {group: in("service", "connect {}")},
		"has a check of the type script":                     {group: in("service", `provider = "nomad"; `+in("check", `type = "script"`))},
		"warning: has a consul block":                        {task: "consul {}"},
		"asks for a partition":                               {group: in("consul", `partition = "a"`)},
		"has a vault block":                                  {job: "vault {}"},
		"reads a secret from vault":                          {task: in(`secret "a"`, `provider = "vault"`)},
		"has a template that calls service,":                 {task: template(`{{ range service "db" }}{{ .Address }}{{ end }} ${NOMAD_TASK_DIR}`)},
		"has a template that calls key,":                     {task: template(`{{ if true }}{{ else }}{{ "a/${NOMAD_JOB_NAME}" | key }}{{ end }}`)},
		"has a template that calls secret,":                  {task: in("template", `data = "[[ (secret \"kv\").Data ]]"; left_delimiter = "[["; right_delimiter = "]]"`)},
		"warning: reads its template from a.tpl":             {task: in("template", `source = "a.tpl"`)},
		"asks for the driver raw_exec":                       {task: `driver = "raw_exec"`},
		"adds the capability NET_ADMIN":                      {config: `cap_add = ["CAP_CHOWN", "NET_ADMIN"]`},
		"asks for the runtime nvidia":                        {config: `runtime = "nvidia"`},
		"pulls from a private ECR":                           {config: `image = "123456789012.dkr.ecr.us-west-2.amazonaws.com/a:${NOMAD_META_tag}"`},
		"asks for a privileged container":                    {config: "privileged = true"},
		"mounts the host's /var/run/docker.sock":             {config: `volumes = ["/var/run/docker.sock:/docker.sock"]`},
		"mounts the host's ../../etc":                        {config: in("mount", `type = "bind"; source = "../../etc"`)},
		"mounts a Docker volume":                             {config: `mounts = [{source = "data", target = "/data"}]`},
		"warning: claims the host volume data":               {group: in(`volume "a"`, `type = "host"; source = "data"`)},
		"mounts the volume data":                             {task: in("volume_mount", `volume = "data"`)},
		"asks for the device nvidia/gpu":                     {task: in("resources", `device "nvidia/gpu" {}`)},
		"asks for 8192 MB of memory on one":                  {task: in("resources", "memory = 8192")},
		"asks for 8300 MB of memory on one":                  {group: `task "b" {}`, task: in("resources", "memory = 8000")},
		"asks for 3000 MB of memory 5 times":                 {group: "count = 5", task: in("resources", "memory = 3000")},
		"warning: asks for 8000 MB":                          {task: in("resources", "memory = 8000")},
		"warning: sets memory_max":                           {task: in("resources", "memory_max = 1024")},
		"asks for 16000 MHz":                                 {task: in("resources", "cpu = 16000")},
		"asks for 4000 MHz 5 times":                          {group: "count = 5", task: in("resources", "cpu = 4000")},
		"asks for 4 cores":                                   {task: in("resources", "cores = 4")},
		"asks for 2 cores 3 times":                           {group: "count = 3", task: in("resources", "cores = 2")},
		"asks for 60000 MB of disk":                          {group: in("ephemeral_disk", "size = 60000")},
		"warning: asks for the driver java":                  {group: "count = 0", task: `driver = "java"`},
		"asks for the driver qemu":                           {job: in(`task "alone"`, `driver = "qemu"`)},
		"asks for distinct hosts for 3":                      {group: "count = 3\n" + in("constraint", "distinct_hosts = true")},
		"asks for distinct hosts for 4":                      {job: in("constraint", `operator = "distinct_hosts"; value = "true"`) + in(`group "b"`, "count = 2"), group: "count = 2"},
		"asks for distinct values of ${node.datacenter}":     {group: "count = 2\n" + in("constraint", `distinct_property = "${node.datacenter}"`)},

		"has the constraint ${attr.cpu.arch} = arm64, which no client meets: theirs is amd64": where(`attribute = "${attr.cpu.arch}"; value = "arm64"`),
		"has the constraint ${attr.kernel.name} != linux":                                     where(`attribute = attr.kernel.name; operator = "!="; value = "linux"`),
		"has the constraint ${driver.docker} = 1, which no client meets: Nomad knows no such": where(`attribute = "${driver.docker}"; value = "1"`),
		"has the constraint ${node.class} = web":                                              where(`attribute = "$${node.class}"; value = "web"`),
		"has the constraint ${attr.nomad.version} semver >= 2.0":                              where(`attribute = "${attr.nomad.version}"; semver = ">= 2.0"`),
		"has the constraint ${attr.cpu.numcores} >= 16":                                       where(`attribute = "${attr.cpu.numcores}"; operator = ">="; value = 16`),
		"has the constraint ${attr.platform.aws.instance-type} regexp ^g5":                    where(`attribute = "${attr.platform.aws.instance-type}"; regexp = "^g5"`),
		"has the constraint ${attr.consul.version} is_set":                                    where(`attribute = "${attr.consul.version}"; operator = "is_set"`),
		"has the constraint attr.kernel.name = linux":                                         where(`attribute = "attr.kernel.name"; value = "linux"`),
		"warning: has the constraint ${meta.rack} = 1":                                        where(`attribute = "${meta.rack}"; value = "1"`),
	} {
		if got := admit(t, twoClients(), p); !strings.HasPrefix(got, want) || strings.Contains(got, "\n") {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestWhatWorksOrCannotBeKnownIsQuiet(t *testing.T) {
	where := func(lines string) parts { return parts{job: in("constraint", lines)} }
	for _, p := range []parts{
		{job: "region = \"global\"\nnode_pool = \"all\"\nnamespace = \"web\"\ndatacenters = [\"east\", \"dc*\"]"},
		{file: in(`variable "n"`, "default = 2"), group: "count = var.n\n" + static80, config: `ports = ["http"]`},
		{job: `type = "batch"`, group: "count = 50\n" + static80 + in("constraint", "distinct_hosts = true")},
		{group: "count = 5\n" + in("constraint", "distinct_hosts = false")},
		{group: in("network", `mode = md5("a")`), config: `network_mode = "bridge"`},
		{group: in("network", in(`dynamic "port"`, `for_each = ["a"]; labels = [port.value]; content {}`)), config: `ports = ["a"]`},
		{group: in("network", in(`dynamic "port"`, `for_each = jsondecode("[]"); labels = [port.value]; content {}`)), config: `ports = ["b"]`},
		{group: in(`dynamic "service"`, "for_each = []; content {}")},
		{task: in("service", `provider = "nomad"; port = 8080; address_mode = "driver"`)},
		{task: template(`service key {{ range nomadService "key" }}{{ .service }}{{ end }}{{/* secret "a" */}}{{ env "node.unique.name" }}`)},
		{task: in("template", `data = "{{ key }} is for another program"; left_delimiter = "[["; right_delimiter = "]]"`)},
		{task: in("template", `data = try(file("a.conf"), "")`)},
		{task: in("template", `source = "local/a.tpl"`) + "artifact {}"},
		{task: `driver = "exec"`, config: `cap_add = ["net_bind_service"]`},
		{config: `volumes = ["local/a:/a", "../alloc/b:/b", "${NOMAD_ALLOC_DIR}/c:/c"]` + "\n" + in("mount", `type = "tmpfs"`)},
		{config: `image = "123456789012.dkr.ecr.us-west-2.amazonaws.com/a"` + "\nauth {}"},
		{group: in(`task "init"`, in("lifecycle", `hook = "prestart"`)+in("resources", "memory = 6000")), task: in("resources", "memory = 6000; cpu = 4000")},
		where(`attribute = "${attr.kernel.name}"; value = "linux"`),
		where(`attribute = "${attr.kernel.arch}"; set_contains = "x86_64"`),
		where(`attribute = "${attr.kernel.version}"; version = "> 9"`),
		where(`attribute = "${meta.rack}"; operator = "!="; value = "1"`),
		where(`attribute = "${node.class}"; operator = "!="; value = "gpu"`),
		where(`attribute = "${attr.platform.aws.placement.availability-zone}"; value = "us-west-2b"`),
		where(`attribute = "${node.unique.name}"; value = "i-1"`),
		where(`attribute = "${attr.cpu.arch}"; value = md5("a")`),
	} {
		if got := admit(t, twoClients(), p); got != "" {
			t.Errorf("got %s\nfor\n%s", got, p.text())
		}
	}
}

func TestEfsOpensDockerAndTakesMemory(t *testing.T) {
	cluster := twoClients()
	cluster.Efs, cluster.ReservedMiB = true, 512
	got := admit(t, cluster, parts{task: in("resources", "memory = 7700"), config: "privileged = true\nvolumes = [\"/etc:/host\"]"})
	if want := "asks for 7700 MB of memory on one client, and m7i.large has 8192 MiB, less what its kernel takes and the 512 of Drydock's own jobs"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestJobsShareTheClients(t *testing.T) {
	for want, p := range map[string]parts{
		"warning: asks for the static port 80, which with the groups before it 4 allocations need": {job: `type = "system"`, group: static80},
		"warning: brings the memory of the groups so far to 20000 MB":                              {group: "count = 2", task: in("resources", "memory = 5000")},
	} {
		cluster := twoClients()
		if first, second := admit(t, cluster, p), admit(t, cluster, p); first != "" || !strings.HasPrefix(second, want) {
			t.Errorf("got %q, then %q; want %q", first, second, want)
		}
	}
}
