package nomadjob

import "slices"

const (
	useVariables = "keep the values in Nomad's variables, and read them with nomadVar in a template"
	enterprise   = ", which needs Nomad Enterprise"
)

func (r *review) checkJobIntegrations() {
	r.checkSecrets(r.job)
	for _, regions := range r.job.all("multiregion") {
		r.refuse(regions.line, "is a multiregion job"+enterprise, "remove multiregion")
	}
}

func (r *review) checkGroupIntegrations(group block) {
	r.checkSecrets(group)
	r.checkConsul(group, group)
}

func (r *review) checkTaskIntegrations(group, task block) {
	r.checkSecrets(task)
	r.checkConsul(group, task)
	for _, schedule := range task.all("schedule") {
		r.refuse(schedule.line, "has a task schedule"+enterprise, "use a periodic job")
	}
	for _, resources := range task.all("resources") {
		for _, numa := range resources.all("numa") {
			if isOther(numa.text("affinity", "none"), "none") {
				r.refuse(numa.line, "asks for NUMA affinity"+enterprise, "remove numa")
			}
		}
	}
}

func (r *review) checkSecrets(part block) {
	for _, vault := range part.all("vault") {
		r.refuse(vault.line, "has a vault block, and the cluster has no Vault", "remove it; "+useVariables)
	}
	for _, secret := range part.all("secret") {
		if provider := secret.text("provider", Computed); isOther(provider, "nomad") {
			r.refuse(secret.at("provider"), "reads a secret from "+provider+", which the cluster does not have", `set provider = "nomad"`)
		}
	}
}

// checkConsul looks at a group, or at one of its tasks.
func (r *review) checkConsul(group, part block) {
	for _, consul := range part.all("consul") {
		if isOther(consul.text("partition", ""), "") || isOther(consul.text("cluster", ""), "", "default") {
			r.refuse(consul.line, "asks for a partition or a cluster of Consul, and the cluster has no Consul", "remove the consul block")
		} else {
			r.warn(consul.line, "has a consul block, and the cluster has no Consul", "remove it")
		}
	}
	for _, service := range part.all("service") {
		r.checkService(group, service)
	}
}

func (r *review) checkService(group, service block) {
	const useNomad = `set provider = "nomad"`
	provider := service.text("provider", "")
	switch connect := service.all("connect"); {
	case len(connect) > 0:
		r.refuse(connect[0].line, "joins Consul's service mesh, and the cluster has no Consul", "remove connect, "+useNomad+", and find other services with nomadService in a template")
		return
	case provider == "":
		r.refuse(service.line, "has a service with no provider, which means Consul, and the cluster has no Consul", useNomad)
	case provider == "consul":
		r.refuse(service.at("provider"), "registers a service in Consul, and the cluster has no Consul", useNomad)
	}
	checks := service.all("check")
	for _, user := range slices.Concat([]block{service}, checks) {
		r.checkPortLabel(group, user.at("port"), user.text("port", ""))
	}
	for _, check := range checks {
		if kind := check.text("type", Computed); provider == "nomad" && isOther(kind, "http", "tcp") {
			r.refuse(check.at("type"), "has a check of the type "+kind+", which only Consul runs", "use http or tcp")
		}
	}
}
