package nomadjob

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const agentPort = 4646

// networks returns a group's own, and those that its tasks declare in the old way.
func networks(group block) []block {
	found := group.all("network")
	for _, resources := range inTasks(group, "resources") {
		found = append(found, resources.all("network")...)
	}
	return found
}

func inTasks(group block, kind string) (found []block) {
	for _, task := range group.all("task") {
		found = append(found, task.all(kind)...)
	}
	return found
}

// UsesBridge reports whether any of its groups is in Nomad's bridge mode.
func (j Job) UsesBridge() bool {
	return slices.ContainsFunc(j.groups(), func(group block) bool {
		return slices.ContainsFunc(networks(group), func(network block) bool { return network.text("mode", "") == "bridge" })
	})
}

func (r *review) checkNetworks(group block) {
	for _, network := range networks(group) {
		switch mode := network.text("mode", "host"); {
		case mode == "bridge" && !r.Bridge:
			r.refuse(network.at("mode"), "asks for the network mode bridge, which needs CNI plugins, and the clients have none", "set clients.bridge to true")
		case strings.HasPrefix(mode, "cni/"):
			r.refuse(network.at("mode"), "asks for the network mode "+mode+", and the clients have no CNI network of that name", "use bridge")
		}
		for _, port := range network.all("port") {
			if name := port.text("host_network", "default"); isOther(name, "default", "") {
				r.refuse(port.at("host_network"), "asks for the host network "+name+", and the clients have only their private address", "remove host_network")
			}
		}
	}
}

// checkStaticPorts counts the clients that a port's users need, since each can give it to one.
func (r *review) checkStaticPorts(group block) {
	users := r.together(group)
	if r.Type == "system" && !r.idle {
		users = r.Clients
	}
	for _, network := range networks(group) {
		for _, port := range network.all("port") {
			number, line := port.number("static", 0), port.at("static")
			if number == agentPort {
				r.refuse(line, fmt.Sprintf("asks for the static port %d, where each client's own agent listens", number), "choose another port")
			}
			if slices.Contains(r.IngressPorts, number) {
				r.refuse(line, fmt.Sprintf("asks for the static port %d, where Traefik listens", number), "choose another port")
			}
			if number == 0 || number == agentPort || users == 0 || port.text("ignore_collision", "false") != "false" {
				continue
			}
			if r.portUsers == nil {
				r.portUsers = map[int]int{}
			}
			const remedy = "remove static, lower the count, or raise clients.count"
			r.portUsers[number] += users
			switch total := r.portUsers[number]; {
			case total > r.Clients && total > users:
				r.warn(line, fmt.Sprintf("asks for the static port %d, which with the groups before it %d allocations need, and %s", number, total, r.clients()), remedy)
			case total > r.Clients:
				r.refuse(line, fmt.Sprintf("asks for the static port %d in %d allocations, and %s", number, total, r.clients()), remedy)
			case r.Type == "service" && total+r.canaries(group) > r.Clients:
				r.warn(line, fmt.Sprintf("asks for the static port %d, which leaves no client for the canaries of an update", number), remedy)
			}
		}
	}
}

func (r *review) canaries(group block) (count int) {
	for _, update := range slices.Concat(r.job.all("update"), group.all("update")) {
		count = update.number("canary", count)
	}
	return count
}

// checkPortLabel refuses a label that no port of the group has.
func (r *review) checkPortLabel(group block, line int, label string) {
	if _, err := strconv.Atoi(label); err == nil || !isOther(label, "") || group.mayHaveMore("network") || group.mayHaveMore("task") {
		return
	}
	for _, network := range networks(group) {
		if network.mayHaveMore("port") || slices.ContainsFunc(network.all("port"), func(port block) bool { return !isOther(port.label, label) }) {
			return
		}
	}
	r.refuse(line, "uses the port "+label+", which its group does not have", fmt.Sprintf("add port %q {} to the group's network, or correct the label", label))
}
