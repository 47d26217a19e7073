package nomadjob

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/input/check"
)

// Nomad's own defaults, which Drydock's agents keep.
const (
	region      = "global"
	datacenter  = "dc1"
	defaultPool = "default"
)

// AllPools as a job's pool lets it run on any client.
const AllPools = "all"

// AdmitTo is Admit for the pool that the job names.
func AdmitTo(pools map[string]*Cluster, job Job) []Problem {
	pool, present := pools[job.Pool]
	switch {
	case present:
	case job.Pool != AllPools && job.Pool != Computed:
		names := slices.Sorted(maps.Keys(pools))
		return []Problem{{
			Line: job.job.at("node_pool"), What: "asks for the node pool " + job.Pool + ", and the clients are in " + strings.Join(names, ", "),
			Remedy: "add it under nodePools, or " + check.Choose(job.Pool, names),
		}}
	case len(pools) == 1:
		pool = pools[defaultPool]
	default:
		pool = anyOf(pools)
	}
	problems := pool.Admit(job)
	if present && job.Pool != defaultPool {
		for i := range problems {
			problems[i].Remedy = strings.ReplaceAll(problems[i].Remedy, "clients.", "nodePools."+job.Pool+".")
		}
	}
	return problems
}

// anyOf offers what any of the pools does, on machines of no known type.
func anyOf(pools map[string]*Cluster) *Cluster {
	all := &Cluster{NodePool: AllPools}
	for _, pool := range pools {
		all.Version, all.Efs, all.Bridge = pool.Version, pool.Efs, all.Bridge || pool.Bridge
		all.Clients, all.DiskGiB = all.Clients+pool.Clients, max(all.DiskGiB, pool.DiskGiB)
	}
	return all
}

func (r *review) checkPlace() {
	job := r.job
	if name := job.text("region", region); isOther(name, region, "") {
		r.refuse(job.at("region"), "asks for the region "+name+", and Nomad's is called "+region+" whatever AWS's is", "remove region")
	}
	if patterns := job.list("datacenters"); len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, datacenter) // a malformed one matches nothing
		return matches || pattern == Computed
	}) {
		r.refuse(job.at("datacenters"), "asks for the datacenters "+strings.Join(patterns, ", ")+", and every client is in "+datacenter, `remove datacenters, or set it to ["*"]`)
	}
	if r.Clients == 0 && len(r.groups()) > 0 {
		r.warn(job.line, "stays pending, since there is no client", "raise clients.count")
	}
}
