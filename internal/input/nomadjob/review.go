package nomadjob

import (
	"cmp"
	"fmt"
	"slices"
)

// Cluster is what Drydock's clients offer, beside Docker and the exec driver.
type Cluster struct {
	Version string
	Clients int
	// Architecture is x86_64 or arm64.
	InstanceType, Architecture string
	// Zones are names or ids.
	Zones []string
	// VCPUs and MemoryMiB are 0 for a type that is not known.
	VCPUs, MemoryMiB, DiskGiB int
	// Efs says that the clients run its plugin, for which their Docker allows privileged containers and host folders.
	Efs bool
	// ReservedMiB is what that plugin and Traefik take of each client.
	ReservedMiB int
	// IngressPorts are Traefik's, on each client.
	IngressPorts []int
	// NodePool is empty for the default one.
	NodePool string
	// Bridge says that the clients have the CNI plugins.
	Bridge, Spot bool

	// What the jobs so far have taken: clients by static port, and memory.
	portUsers map[int]int
	takenMiB  int
}

// Problem is something that a job asks for, and will not get.
type Problem struct {
	Line int
	// What continues a sentence about the file.
	What, Remedy string
	// Warning is set if the job may run all the same, or once the cluster has been changed by hand.
	Warning bool
}

var (
	jobRules   = []func(*review){(*review).checkVariables, (*review).checkFiles, (*review).checkPlace, (*review).checkJobIntegrations, (*review).checkJobConstraints}
	groupRules = []func(*review, block){
		(*review).checkNetworks, (*review).checkStaticPorts, (*review).checkHostVolumes, (*review).checkResources, (*review).checkGroupConstraints,
		(*review).checkGroupIntegrations,
	}
	taskRules = []func(r *review, group, task block){
		(*review).checkDriver, (*review).checkMounts, (*review).checkDevices, (*review).checkTaskIntegrations, (*review).checkTemplates,
	}
)

// review is one job while the rules look at it.
type review struct {
	*Cluster
	Job
	problems []Problem
	// idle is set in a group with a count of 0, where nothing fails yet.
	idle bool
}

// Admit returns, by line, what the job asks for and the cluster lacks, beside the jobs that were admitted before.
// What only Nomad can evaluate is never held against it.
func (c *Cluster) Admit(job Job) []Problem {
	r := &review{Cluster: c, Job: job}
	for _, rule := range jobRules {
		rule(r)
	}
	for _, group := range job.groups() {
		r.idle = group.text("count", "1") == "0"
		for _, rule := range groupRules {
			rule(r, group)
		}
		for _, task := range group.all("task") {
			for _, rule := range taskRules {
				rule(r, group, task)
			}
		}
	}
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return r.problems
}

func (r *review) refuse(line int, what, remedy string) { r.add(Problem{line, what, remedy, r.idle}) }

func (r *review) warn(line int, what, remedy string) { r.add(Problem{line, what, remedy, true}) }

func (r *review) add(p Problem) {
	if !slices.Contains(r.problems, p) { // as the blocks of one dynamic block would have it
		r.problems = append(r.problems, p)
	}
}

// together returns how many of a group's allocations must run at once, or 0 if that does not depend on the count.
func (r *review) together(group block) int {
	if r.Type != "service" || r.Clients == 0 {
		return 0
	}
	return group.number("count", 1)
}

func (r *review) clients() string {
	if r.Clients == 1 {
		return "there is 1 client"
	}
	return fmt.Sprintf("there are %d clients", r.Clients)
}

// isOther reports whether a value is known, and none of those given.
func isOther(value string, allowed ...string) bool {
	return value != Computed && !slices.Contains(allowed, value)
}
