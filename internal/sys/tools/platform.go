package tools

import (
	"runtime"
	"slices"
)

// platform is an operating system and an architecture, in Go's words.
type platform struct{ os, arch string }

var (
	linuxAMD64  = platform{"linux", "amd64"}
	linuxARM64  = platform{"linux", "arm64"}
	darwinAMD64 = platform{"darwin", "amd64"}
	darwinARM64 = platform{"darwin", "arm64"}

	thisPlatform = platform{runtime.GOOS, runtime.GOARCH}
)

// String gives the name that the engines file a provider under.
func (p platform) String() string { return p.os + "_" + p.arch }

type platforms []platform

var (
	linux      = platforms{linuxAMD64, linuxARM64}
	macOS      = platforms{darwinAMD64, darwinARM64}
	everywhere = slices.Concat(linux, macOS)
)

func (ps platforms) serves(p platform) bool { return slices.Contains(ps, p) }
