package nomadjob

import (
	"path"
	"slices"
	"strings"
)

// Nomad's own defaults, which Drydock's agents keep.
const (
	region     = "global"
	datacenter = "dc1"
	nodePool   = "default"
)

func (r *review) checkPlace() {
	job := r.job
	if name := job.text("region", region); isOther(name, region, "") {
		r.refuse(job.at("region"), "asks for the region "+name+", and Nomad's is called "+region+" whatever AWS's is", "remove region")
	}
	if name := job.text("node_pool", nodePool); isOther(name, nodePool, "all", "") {
		r.refuse(job.at("node_pool"), "asks for the node pool "+name+", and every client is in "+nodePool, "remove node_pool")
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
