#!/bin/sh
# Stands before the AWS CLI on an engine's PATH. Within one minute, it answers the same request for an EKS token as the CLI last did.
set -eu
here=${0%/*}
read -r cli <"$here/../cli"
case " $* " in
*" eks get-token "*) ;;
*) exec "$cli" "$@" ;;
esac

request=$({
	date +%Y%m%d%H%M
	printf '%s\n' "$@"
	env | grep '^AWS_' | sort
	cat "${AWS_CONFIG_FILE:-}" "${AWS_SHARED_CREDENTIALS_FILE:-}" 2>/dev/null || true
} | cksum)
answer="$here/../$request"
if [ ! -f "$answer" ]; then
	"$cli" "$@" >"$answer.$$"
	mv "$answer.$$" "$answer"
fi
cat "$answer"
