package preflight

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/input/nomadjob"
)

var nomadRules = []Rule{
	{
		ID: "nomad-volume-mode", Summary: "A Nomad job claims EFS in a mode that the driver lacks, or for one writer in several allocations.", check: checkVolumeModes,
		Consequence: "The allocation stays pending.",
		Remedy:      `Use access_mode = "multi-node-multi-writer", with read_only = true for a reader.`,
		scope:       ofNomad,
	},
	{
		ID: "efs-mount-without-iam", Summary: "An EFS policy needs IAM, and a Nomad volume mounts without it.", check: checkIamFlag,
		Consequence: "The mount is denied.",
		Remedy:      `Add "iam" to mount_flags. A job's own flags replace the volume's.`,
		scope:       ofNomad,
	},
	{
		ID: "nomad-plugin-not-awaited", Severity: Warning, Summary: "A script registers a Nomad volume without asking whether its plugin is healthy.", check: checkPluginWait,
		Consequence: "The volume is registered, and nothing mounts it.",
		Remedy:      "Poll the plugin's NodesHealthy until it is the number of clients, in place of a sleep.",
		scope:       ofNomad,
	},
}

// script is shell text that runs on machines, with the files that it writes.
type script struct {
	at    *block
	text  value
	files []value
}

var hereDocument = regexp.MustCompile(`^(.*)<<-?\s*['"]?(\w+)['"]?`)

// scripts returns the user data and the SSM commands of the platform.
func scripts(p *platform) []script {
	var found []script
	add := func(at *block, text value) {
		if strings.Contains(text.Text(), "nomad") {
			found = append(found, script{at, text, hereDocuments(text)})
		}
	}
	for _, b := range p.Of("aws_launch_template") {
		add(b, b.Get("user_data").FromBase64())
	}
	for _, b := range p.Of("aws_ssm_document") {
		for _, step := range b.Get("content").Document().Get("mainSteps").Items() {
			var lines []string
			for _, line := range step.Get("inputs", "runCommand").Items() {
				lines = append(lines, line.Text())
			}
			add(b, step.WithText(strings.Join(lines, "\n")))
		}
	}
	return found
}

func hereDocuments(text value) []value {
	var files []value
	for lines := strings.Split(text.Text(), "\n"); len(lines) > 0; lines = lines[1:] {
		opening := hereDocument.FindStringSubmatch(lines[0])
		if opening == nil {
			continue
		}
		if end := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == opening[2] }); end > 0 {
			file := text.WithText(strings.Join(lines[1:end], "\n") + "\n")
			if strings.Contains(opening[1], "base64") {
				file = file.FromBase64()
			}
			files, lines = append(files, file), lines[end:]
		}
	}
	return files
}

var (
	volumeID   = regexp.MustCompile(`(?m)^\s*id\s*=\s*"([^"]+)"`)
	mountFlags = regexp.MustCompile(`mount_flags\s*=\s*\[[^\]]*"iam"`)
)

// efsVolume is the specification of a volume on a file system of this output.
type efsVolume struct {
	id               string
	fileSystem       *block
	claimedBy        []nomadjob.Job
	claims           []nomadjob.Claim
	needsIAM, hasIAM bool
}

func (s script) efsVolumes() []efsVolume {
	var volumes []efsVolume
	for _, file := range s.files {
		id := volumeID.FindStringSubmatch(file.Text())
		systems := topology.Where(file.Mentions(), func(b *block) bool { return b.Type == "aws_efs_file_system" })
		if id == nil || len(systems) == 0 || !strings.Contains(file.Text(), "external_id") {
			continue
		}
		volume := efsVolume{id: id[1], fileSystem: systems[0], needsIAM: needsIAM(systems[0]), hasIAM: mountFlags.MatchString(file.Text())}
		for _, other := range s.files {
			job, _ := nomadjob.Parse([]byte(other.Text())) // a file that is no job has no claims
			for _, claim := range topology.Where(job.Claims, func(c nomadjob.Claim) bool { return c.Source == volume.id }) {
				volume.claimedBy, volume.claims = append(volume.claimedBy, job), append(volume.claims, claim)
			}
		}
		volumes = append(volumes, volume)
	}
	return volumes
}

// needsIAM reports whether a file system has a policy that lets no anonymous client mount.
func needsIAM(fileSystem *block) bool {
	policies, _ := fileSystem.Attached("aws_efs_file_system_policy", "file_system_id")
	return len(policies) > 0 && !slices.ContainsFunc(topology.Allowing(policies[0].Get("policy")), func(statement value) bool {
		principal := statement.Get("Principal")
		return statement.WhollyUnknown() || principal.Is("*") || principal.Get("AWS").Has("*")
	})
}

func checkVolumeModes(p *platform, report reporter) {
	const single = "single-node-writer"
	for _, s := range scripts(p) {
		for _, volume := range s.efsVolumes() {
			for i, claim := range volume.claims {
				job := volume.claimedBy[i]
				count, _ := strconv.Atoi(claim.GroupCount) // a computed count is not held against the job
				if !slices.Contains([]string{single, "multi-node-multi-writer", nomadjob.Computed}, claim.AccessMode) {
					report(s.at, "the job %s claims %s as %q, which the EFS driver lacks", job.ID, volume.id, claim.AccessMode)
				} else if claim.AccessMode == single && claim.PerAlloc == "false" && (job.Type == "system" || job.Type == "sysbatch" || count > 1) {
					report(s.at, "the job %s claims %s for one writer, and runs several allocations", job.ID, volume.id)
				}
			}
		}
	}
}

func checkIamFlag(p *platform, report reporter) {
	for _, s := range scripts(p) {
		for _, volume := range topology.Where(s.efsVolumes(), func(v efsVolume) bool { return v.needsIAM }) {
			if !volume.hasIAM && (len(volume.claims) == 0 || slices.ContainsFunc(volume.claims, func(c nomadjob.Claim) bool { return c.MountFlags == nil })) {
				report(s.at, "the volume %s lacks the mount flag iam, which the policy of %s needs", volume.id, volume.fileSystem)
			}
			for i, claim := range volume.claims {
				if claim.MountFlags != nil && !slices.Contains(claim.MountFlags, "iam") {
					report(s.at, "the job %s replaces the mount flags of %s, and leaves iam out", volume.claimedBy[i].ID, volume.id)
				}
			}
		}
	}
}

func checkPluginWait(p *platform, report reporter) {
	for _, s := range scripts(p) {
		text := s.text.Text()
		if strings.Contains(text, "volume register") && !strings.Contains(text, "NodesHealthy") && !strings.Contains(text, "Nodes Healthy") && !s.text.HasUnevaluated() {
			report(s.at, "it runs `nomad volume register`, and never reads the plugin's health")
		}
	}
}
