package nodesettings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/input/check"
)

var evictionSignals = []string{
	"memory.available", "allocatableMemory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available", "imagefs.inodesFree",
	"containerfs.available", "containerfs.inodesFree", "pid.available",
}

// amount reads a quantity, or a percentage of a whole.
func amount(text string, whole float64) (float64, bool) {
	if digits, isShare := strings.CutSuffix(text, "%"); isShare {
		percent, err := strconv.ParseFloat(digits, 64)
		return percent / 100 * whole, err == nil && percent >= 0 && percent <= 100
	}
	return shape.ParseQuantity(text)
}

func (s *Settings) checkEviction() {
	gracePeriods := s.kubelet["evictionSoftGracePeriod"]
	for _, name := range []string{"evictionHard", "evictionSoft"} {
		thresholds := s.kubelet[name]
		for _, signal := range sortedKeys(thresholds.entries()) {
			text, path := thresholds.entries()[signal], thresholds.at(signal)
			switch _, readable := amount(text, 1); {
			case !slices.Contains(evictionSignals, signal):
				s.Faults.Add(path, "", "is not an eviction signal", check.Choose(signal, evictionSignals))
			case !readable:
				s.Faults.Add(path, text, "is neither a quantity nor a percentage", "write it like 500Mi or 10%")
			case name == "evictionSoft" && text != "0%" && text != "100%" && shape.At(gracePeriods.value, signal) == nil:
				s.Faults.Add(path, text, "is a soft threshold with no grace period", "give "+signal+" one among the soft grace periods, such as 1m30s")
			}
		}
	}
	s.compare(gracePeriods.path, &shape.Shape{Others: &shape.Shape{Format: shape.Duration}}, gracePeriods.value, "")
}

var reservable = []string{"cpu", "memory", "ephemeral-storage", "pid"}

// checkReservations adds up only what is given, so the image's own defaults can only make it worse.
func (s *Settings) checkReservations() {
	for _, name := range []string{"kubeReserved", "systemReserved"} {
		reserved := s.kubelet[name]
		s.compare(reserved.path, &shape.Shape{Others: &shape.Shape{Format: shape.Quantity}}, reserved.value, "")
		for _, resource := range sortedKeys(reserved.entries()) {
			if !slices.Contains(reservable, resource) {
				s.Faults.Add(reserved.at(resource), "", "cannot be reserved", check.Choose(resource, reservable))
			}
		}
	}
	n := s.node
	s.checkRoom("cpu", "", float64(n.VCPUs), fmt.Sprintf("the %d vCPUs of %s", n.VCPUs, n.Type))
	s.checkRoom("memory", "memory.available", float64(n.MemoryMiB)*(1<<20), fmt.Sprintf("the %d MiB of %s", n.MemoryMiB, n.Type))
	s.checkRoom("ephemeral-storage", "nodefs.available", float64(n.DiskGiB)*(1<<30), fmt.Sprintf("the disk of %d GiB", n.DiskGiB))
}

func (s *Settings) checkRoom(resource, signal string, capacity float64, whole string) {
	var sum, most float64
	var largest option
	for _, part := range []struct{ name, key string }{{"kubeReserved", resource}, {"systemReserved", resource}, {"evictionHard", signal}} {
		text := s.kubelet[part.name].entries()[part.key]
		if share, given := amount(text, capacity); given && text != "100%" { // which switches a threshold off
			if sum += share; share > most {
				most, largest = share, option{s.kubelet[part.name].at(part.key), text}
			}
		}
	}
	if capacity > 0 && sum >= capacity {
		s.Faults.Add(largest.path, fmt.Sprint(largest.value), "leaves pods nothing of "+whole+", with all else that is held back", "hold back less, or choose larger nodes")
	}
}
