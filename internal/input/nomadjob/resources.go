package nomadjob

import (
	"fmt"
	"slices"
)

// Nomad counts a client's MHz from its processor's clock. Few of EC2's pass the first figure, and none the second.
const usualMHz, fastestMHz = 3900, 5000

// demand returns the least that a group takes of a resource. A task that ends before the others start shares their room.
func demand(group block, resource string, otherwise int) (amount, line int) {
	sum, largest := 0, 0
	line = group.line
	for _, task := range group.all("task") {
		asked, at := otherwise, task.line
		for _, resources := range task.all("resources") {
			asked, at = resources.number(resource, otherwise), resources.at(resource)
		}
		if task.mayHaveMore("resources") {
			continue
		}
		if asked > largest {
			largest, line = asked, at
		}
		if !task.mayHaveMore("lifecycle") && !slices.ContainsFunc(task.all("lifecycle"), func(l block) bool { return l.text("sidecar", "false") != "true" }) {
			sum += asked
		}
	}
	return max(sum, largest), line
}

func (r *review) checkResources(group block) {
	const larger = "ask for less, or choose a larger clients.instanceType"
	for _, disk := range group.all("ephemeral_disk") {
		if size := disk.number("size", 0); size >= r.DiskGiB*1024 {
			r.refuse(disk.at("size"), fmt.Sprintf("asks for %d MB of disk, and a client has %d GiB, with its system on it", size, r.DiskGiB), "ask for less, or raise clients.diskGiB")
		}
	}
	for _, resources := range inTasks(group, "resources") {
		if resources.number("memory_max", 0) > resources.number("memory", 300) && resources.text("memory", "") != Computed {
			r.warn(resources.at("memory_max"), "sets memory_max, which is ignored while oversubscription is off, so the task is killed at `memory`",
				"raise memory, or run `nomad operator scheduler set-config -memory-oversubscription=true`")
		}
	}
	if r.VCPUs == 0 {
		return
	}
	has := fmt.Sprintf("and %s has %d vCPUs", r.InstanceType, r.VCPUs)
	if cores, line := demand(group, "cores", 0); cores > r.VCPUs {
		r.refuse(line, fmt.Sprintf("asks for %d cores on one client, %s", cores, has), larger)
	} else if count := r.together(group); cores > 0 && count > r.VCPUs/cores*r.Clients {
		r.refuse(line, fmt.Sprintf("asks for %d cores %d times, %s and %s", cores, count, r.clients(), has[len("and "):]), larger+", or raise clients.count")
	}
	switch cpu, line := demand(group, "cpu", 0); {
	case cpu > r.VCPUs*fastestMHz:
		r.refuse(line, fmt.Sprintf("asks for %d MHz on one client, %s", cpu, has), larger)
	case cpu > r.VCPUs*usualMHz:
		r.warn(line, fmt.Sprintf("asks for %d MHz on one client, %s, which seldom give that", cpu, has), larger)
	case cpu > 0 && r.together(group) > r.VCPUs*fastestMHz/cpu*r.Clients:
		r.refuse(line, fmt.Sprintf("asks for %d MHz %d times, and %s of %d vCPUs", cpu, r.together(group), r.clients(), r.VCPUs), larger+", or raise clients.count")
	}
	r.checkMemory(group, larger)
}

func (r *review) checkMemory(group block, larger string) {
	memory, line := demand(group, "memory", 300)
	if memory == 0 {
		return
	}
	room, count := r.MemoryMiB-r.ReservedMiB-1, r.together(group) // the kernel always keeps some
	has := fmt.Sprintf("%s has %d MiB, less what its kernel takes", r.InstanceType, r.MemoryMiB)
	if r.ReservedMiB > 0 {
		has += fmt.Sprintf(" and the %d of Drydock's own jobs", r.ReservedMiB)
	}
	switch before := r.takenMiB; {
	case memory > room:
		r.refuse(line, fmt.Sprintf("asks for %d MB of memory on one client, and %s", memory, has), larger)
	case count > room/memory*r.Clients:
		r.refuse(line, fmt.Sprintf("asks for %d MB of memory %d times, and %s, where %s", memory, count, r.clients(), has), larger+", or raise clients.count")
	case memory > r.MemoryMiB*96/100-r.ReservedMiB:
		r.warn(line, fmt.Sprintf("asks for %d MB of memory on one client, which is unlikely to fit: %s", memory, has), larger)
	default:
		if r.Type == "system" && !r.idle {
			count = r.Clients
		}
		if r.takenMiB += memory * count; r.takenMiB > room*r.Clients && before <= room*r.Clients && count > 0 {
			r.warn(line, fmt.Sprintf("brings the memory of the groups so far to %d MB, and %s, where %s", r.takenMiB, r.clients(), has), larger+", or raise clients.count")
		}
	}
}

func (r *review) checkDevices(_, task block) {
	for _, resources := range task.all("resources") {
		for _, device := range resources.all("device") {
			r.refuse(device.line, "asks for the device "+device.label+", and the clients have no device plugin, whatever their type", "remove it, or run the task on an EKS node group")
		}
	}
}
