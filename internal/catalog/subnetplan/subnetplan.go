// Package subnetplan divides a VPC's range among its zones.
//
// The range is cut into eighths. The first six are the private subnets of up
// to six zones, the seventh is kept free, and the last is cut into eight: six
// public subnets, and two that hold the control plane's. A subnet depends only on
// its zone's position, so appending a zone moves none.
package subnetplan

import (
	"encoding/binary"
	"net/netip"
)

const (
	// MaxZones is the number of zones that the plan has room for.
	MaxZones = 6
	// LongestPrefix leaves public subnets at /28, the smallest that AWS allows.
	LongestPrefix = 22

	reservedByAWS = 5
	smallestBits  = 28
)

// Private returns the private subnet of the zone at the given position.
func Private(vpc netip.Prefix, position int) netip.Prefix { return part(vpc, 3, position) }

// Pods returns the subnet of the zone at the given position in a second range, which is cut into eighths too.
func Pods(second netip.Prefix, position int) netip.Prefix { return part(second, 3, position) }

// Public returns the public subnet of the zone at the given position.
func Public(vpc netip.Prefix, position int) netip.Prefix { return part(vpc, 6, 56+position) }

// ControlPlane returns the control plane's subnet of the zone at the given position, which must be below ControlPlaneZones.
func ControlPlane(vpc netip.Prefix, position int) netip.Prefix {
	room := controlPlaneRoom(vpc)
	return part(room, smallestBits-room.Bits(), position)
}

// ControlPlaneZones returns how many zones can have a subnet for the control plane.
func ControlPlaneZones(vpc netip.Prefix) int {
	return 1 << (smallestBits - controlPlaneRoom(vpc).Bits())
}

func controlPlaneRoom(vpc netip.Prefix) netip.Prefix { return part(vpc, 5, 31) }

// Spare returns one of the small subnets into which the free eighth can be cut.
func Spare(vpc netip.Prefix, number int) netip.Prefix {
	free := part(vpc, 3, MaxZones)
	return part(free, min(5, smallestBits-free.Bits()), number)
}

// Addresses returns how many addresses of a subnet can be used.
func Addresses(subnet netip.Prefix) int { return 1<<(32-subnet.Bits()) - reservedByAWS }

func part(whole netip.Prefix, extraBits, number int) netip.Prefix {
	bits := whole.Bits() + extraBits
	address := whole.Masked().Addr().As4()
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])+uint32(number)<<(32-bits))
	return netip.PrefixFrom(netip.AddrFrom4(address), bits)
}
