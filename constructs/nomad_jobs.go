package constructs

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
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
)

// readJobs returns the job files, and reports what Nomad would accept but never run.
func (o NomadClusterOptions) readJobs(faults *fault.List, storage *EfsVolumes) [][]byte {
	var texts [][]byte
	var volumes []string
	if storage != nil {
		volumes = slices.Sorted(maps.Keys(storage.AccessPointIDs))
	}
	owners := map[string]string{"default/" + nomadscript.PluginID: "the EFS plugin", "default/" + nomadscript.SampleID: "the sample"}
	cluster := o.offer(storage)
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
		texts = append(texts, text)
		name := job.Namespace + "/" + job.ID
		if owner, taken := owners[name]; taken && !strings.Contains(name, nomadjob.Computed) {
			faults.Add(path, file, "has the job "+job.ID+", as "+owner+" does", "give it another name")
		}
		owners[name] = path.String()
		for _, problem := range cluster.Admit(job) {
			report := faults.Add
			if problem.Warning {
				report = faults.Warn
			}
			report(path, file, fmt.Sprintf("on line %d %s", problem.Line, problem.What), problem.Remedy)
		}
		for _, claim := range job.Claims {
			where := fmt.Sprintf("claims %s on line %d", claim.Source, claim.Line)
			switch {
			case claim.Source == nomadjob.Computed || claim.PerAlloc == nomadjob.Computed:
			case claim.PerAlloc != "false":
				faults.Warn(path, file, where+" for each allocation, as "+claim.Source+"[0] and so on, and efs.volumes has no such ids", "remove per_alloc, or register those yourself before the job runs")
			case !slices.Contains(volumes, claim.Source):
				faults.Warn(path, file, where+", which is not one of efs.volumes", "add it there, or register it yourself before the job runs")
			default:
				if problem, remedy := claimProblem(job, claim); problem != "" {
					faults.Add(path, file, where+" "+problem, remedy)
				}
			}
		}
	})
	return texts
}

// offer describes the clients, once the options have their defaults.
func (o NomadClusterOptions) offer(storage *EfsVolumes) *nomadjob.Cluster {
	clients := o.Clients
	facts, _ := instances.Lookup(clients.InstanceType) // of an unknown type, no size is held against a job
	cluster := &nomadjob.Cluster{
		Version: o.Version, Clients: max(*clients.Count, 0), InstanceType: clients.InstanceType, Architecture: string(clients.architecture()), Zones: clients.Zones,
		VCPUs: facts.VCPUs, MemoryMiB: facts.MemoryMiB, DiskGiB: clients.DiskGiB,
	}
	if storage != nil {
		cluster.Efs, cluster.ReservedMiB = true, nomadscript.PluginMemoryMiB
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
