package constructs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/nomadjob"
	"github.com/drydock/drydock/internal/input/textfile"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// listedJob is an entry of Jobs that could be read.
type listedJob struct {
	nomadjob.Job
	source nomadscript.Job
	path   fault.Path
	file   string
}

// readJobs parses the job files, each with the values of its variables.
func (o NomadClusterOptions) readJobs(faults *fault.List) (jobs []listedJob) {
	var names []string
	check.Each(faults, fault.At("jobs"), o.Jobs, func(path fault.Path, file string) {
		text, err := readJobFile(file)
		if err != nil {
			faults.Add(path, file, "cannot be read: "+err.Error(), "give the path of a job file in UTF-8")
			return
		}
		job, err := nomadjob.Parse(text)
		if err != nil {
			faults.Add(path, file, "is not a Nomad job in HCL: "+err.Error(), "correct the file")
			return
		}
		listed := listedJob{job, nomadscript.Job{Text: text}, slices.Clone(path), file}
		names = append(names, job.Name)
		if values := o.JobVariables[job.Name]; len(values) > 0 {
			faults.Nest(fault.At("jobVariables", job.Name), listed.give(values))
		}
		jobs = append(jobs, listed)
	})
	for _, name := range sortedKeys(o.JobVariables) {
		if !slices.Contains(names, name) && len(jobs) == len(o.Jobs) {
			faults.Add(fault.At("jobVariables", name), name, "is not the name of a job in `jobs`", "list its file there, or "+check.Choose(name, names))
		}
	}
	return jobs
}

func (j *listedJob) give(values Values) (faults fault.List) {
	text, err := json.Marshal(values)
	if err != nil || tftext.IsToken(string(text)) {
		faults.Add(nil, "", "cannot be written out at synthesis", "use only plain text, finite numbers, booleans, lists and maps")
		return faults
	}
	j.source.Values = text
	j.Job, faults = j.With(text)
	return faults
}

func (j listedJob) mayRunIn(pool string) bool {
	return slices.Contains([]string{pool, nomadjob.AllPools, nomadjob.Computed}, j.Pool)
}

// reviewJobs reports what Nomad would accept but never run.
func (o NomadClusterOptions) reviewJobs(faults *fault.List, jobs []listedJob, storage *EfsVolumes) nomadContent {
	content, pools := nomadContent{bridge: map[string]bool{}}, map[string]*nomadjob.Cluster{}
	for name, pool := range o.Pools() {
		needed := slices.ContainsFunc(jobs, func(job listedJob) bool { return job.mayRunIn(name) && job.UsesBridge() })
		content.bridge[name] = *cmp.Or(pool.Bridge, &needed)
		pools[name] = o.offer(name, content.bridge[name], storage)
	}
	owners := map[string]string{
		"default/" + nomadscript.PluginID: "the EFS plugin", "default/" + nomadscript.SampleID: "the sample", "default/" + nomadscript.IngressID: "the ingress",
	}
	for _, job := range jobs {
		content.jobs = append(content.jobs, job.source)
		name := job.Namespace + "/" + job.ID
		if owner, taken := owners[name]; taken && !strings.Contains(name, nomadjob.Computed) {
			faults.Add(job.path, job.file, "has the job "+job.ID+", as "+owner+" does", "give it another name")
		}
		owners[name] = job.path.String()
		for _, problem := range nomadjob.AdmitTo(pools, job.Job) {
			reportProblem(faults, job.path, job.file, problem)
		}
		job.checkClaims(faults, storage)
	}
	return content
}

func reportProblem(faults *fault.List, path fault.Path, file string, problem nomadjob.Problem) {
	report := faults.Add
	if problem.Warning {
		report = faults.Warn
	}
	report(path, file, fmt.Sprintf("on line %d %s", problem.Line, problem.What), problem.Remedy)
}

func (j listedJob) checkClaims(faults *fault.List, storage *EfsVolumes) {
	var volumes []string
	if storage != nil {
		volumes = sortedKeys(storage.AccessPointIDs)
	}
	for _, claim := range j.Claims {
		where := fmt.Sprintf("claims %s on line %d", claim.Source, claim.Line)
		switch {
		case claim.Source == nomadjob.Computed || claim.PerAlloc == nomadjob.Computed:
		case claim.PerAlloc != "false":
			faults.Warn(j.path, j.file, where+" for each allocation, as "+claim.Source+"[0] and so on, and efs.volumes has no such ids", "remove per_alloc, or register those yourself before the job runs")
		case !slices.Contains(volumes, claim.Source):
			faults.Warn(j.path, j.file, where+", which is not one of efs.volumes", "add it there, or register it yourself before the job runs")
		default:
			if problem, remedy := claimProblem(j.Job, claim); problem != "" {
				faults.Add(j.path, j.file, where+" "+problem, remedy)
			}
		}
	}
}

// namespacesOf lists the default namespace, those of the options, and those of the jobs.
func (o NomadClusterOptions) namespacesOf(jobs []listedJob) []string {
	names := append(sortedKeys(o.Namespaces), "default")
	for _, job := range jobs {
		names = append(names, job.Namespace)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !nomadName.Matches(name) })
}

// offer describes the clients of a pool, once the options have their defaults.
func (o NomadClusterOptions) offer(pool string, bridge bool, storage *EfsVolumes) *nomadjob.Cluster {
	clients := o.Pools()[pool]
	facts, _ := instances.Lookup(clients.InstanceType) // of an unknown type, no size is held against a job
	cluster := &nomadjob.Cluster{
		Version: o.Version, Clients: max(*clients.Count, 0), InstanceType: clients.InstanceType, Architecture: string(clients.architecture()), Zones: clients.Zones,
		VCPUs: facts.VCPUs, MemoryMiB: facts.MemoryMiB, DiskGiB: clients.DiskGiB, NodePool: pool, Spot: clients.Spot, Bridge: bridge,
	}
	if storage != nil {
		cluster.Efs, cluster.ReservedMiB = true, nomadscript.PluginMemoryMiB
	}
	if o.Ingress != nil && o.Ingress.NodePool == pool {
		cluster.IngressPorts = []int{nomadscript.IngressPort, nomadscript.IngressPingPort}
		cluster.ReservedMiB += nomadscript.IngressMemoryMiB
	}
	return cluster
}

func readJobFile(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > ssmDocumentLimit {
		return nil, errors.New("it is not a file of at most 64 KB")
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(content)
	return []byte(text), err
}

// claimProblem says why a claim on one of our volumes would stay pending or be denied.
func claimProblem(job nomadjob.Job, claim nomadjob.Claim) (problem, remedy string) {
	const shared, single = "multi-node-multi-writer", "single-node-writer"
	const useShared = `set access_mode = "` + shared + `"`
	count, _ := strconv.Atoi(claim.GroupCount) // a computed count is not held against the job
	switch {
	case job.Namespace != "default" && job.Namespace != nomadjob.Computed:
		return "from the namespace " + job.Namespace + ", but the volumes are in default", "move the job there"
	case !slices.Contains([]string{shared, single, nomadjob.Computed}, claim.AccessMode):
		return fmt.Sprintf("with the access mode %q, which the EFS driver lacks", claim.AccessMode), useShared + ", with read_only = true for a reader"
	case claim.AttachmentMode != "file-system" && claim.AttachmentMode != nomadjob.Computed:
		return fmt.Sprintf("with the attachment mode %q, which the EFS driver lacks", claim.AttachmentMode), `set attachment_mode = "file-system"`
	case claim.AccessMode == single && (job.Type == "system" || job.Type == "sysbatch" || count > 1):
		return "for a single writer, but runs several allocations", useShared
	case claim.MountFlags != nil && !slices.Contains(claim.MountFlags, "iam"):
		return "with mount_flags that replace the volume's and lack iam, so EFS would deny access", `add "iam" to them`
	default:
		return "", ""
	}
}
