#!/usr/bin/env bash
# Writes an archive of drydock for each platform, and their checksums. `make release` runs it.
# usage: release.sh DRYDOCK OUT OS/ARCH...    DRYDOCK is a build for this machine, which writes the completions.
set -euo pipefail

drydock=$1 out=$2
shift 2
read -r _ version _ < <("$drydock" version)
if [[ $version != v* ]]; then
	echo "this build has no version, which Go takes from git; release from a clone of the repository" >&2
	exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$out" "$work/completions"
"$drydock" completion bash >"$work/completions/drydock.bash"
"$drydock" completion zsh >"$work/completions/_drydock"
"$drydock" completion fish >"$work/completions/drydock.fish"
cp LICENSE README.md CHANGELOG.md "$work"

archives=()
for platform; do
	GOOS=${platform%/*} GOARCH=${platform#*/} CGO_ENABLED=0 go build -trimpath -ldflags=-s -o "$work/drydock" ./cmd/drydock
	archive=drydock_${version#v}_${platform/\//_}.tar.gz
	archives+=("$archive")
	tar -czf "$out/$archive" -C "$work" drydock completions LICENSE README.md CHANGELOG.md
	echo "$out/$archive"
done
(cd "$out" && shasum -a 256 "${archives[@]}" >SHA256SUMS)
