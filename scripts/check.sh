#!/bin/sh
# Runs `drydock check` from this checkout of Drydock, for the pre-commit hook and the GitHub Action.
# DRYDOCK_BIN names a program that is built already.
set -eu

checkout=$(cd "$(dirname "$0")/.." && pwd)

if [ -z "${DRYDOCK_BIN:-}" ]; then
	if ! command -v go >/dev/null; then
		echo "drydock check needs Go to build itself; install Go, or set DRYDOCK_BIN to a built drydock" >&2
		exit 1
	fi
	DRYDOCK_BIN="$checkout/bin/drydock"
	# A hook runs with Git's variables set for the user's repository, which is not this one.
	go build -C "$checkout" -buildvcs=false -o "$DRYDOCK_BIN" ./cmd/drydock
fi
exec "$DRYDOCK_BIN" check "$@"
