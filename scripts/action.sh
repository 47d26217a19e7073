#!/usr/bin/env bash
# The step of action.yml. Its inputs come as variables, so that none is read as shell.
set -euo pipefail

check="$(dirname "$0")/check.sh"
arguments=()
while IFS= read -r file; do
	[[ -z $file ]] || arguments+=("--var-file=$file")
done <<<"${INPUT_VAR_FILES:-}"
arguments+=(--)
while IFS= read -r path; do
	[[ -z $path ]] || arguments+=("$path")
done <<<"${INPUT_PATHS:-.}"

if [[ -n ${INPUT_SARIF:-} ]]; then
	# The run below prints the same findings for people, and gives the status.
	"$check" --sarif "${arguments[@]}" >"$INPUT_SARIF" || true
fi
exec "$check" "${arguments[@]}"
