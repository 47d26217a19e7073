#!/bin/bash
# Shared by the boot script and the setup script. No secret is ever an argument, where ps would show it.
set -euo pipefail
shopt -s inherit_errexit
umask 027
export AWS_REGION AWS_PAGER=
IMDS=${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254}
ROOT=${DRYDOCK_ROOT:-}
export ETC=$ROOT/etc/nomad.d
WAIT_SECONDS=${WAIT_SECONDS:-600}
POLL_SECONDS=${POLL_SECONDS:-2}
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

say() { echo "drydock: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# await WHAT COMMAND... repeats a command until it succeeds, and at the deadline shows its last words.
await() {
  local what=$1 began=$SECONDS deadline=$((SECONDS + WAIT_SECONDS))
  shift
  until "$@" >"$WORK/said" 2>&1; do
    ((SECONDS < deadline)) || fail "gave up after $((SECONDS - began))s waiting for $what: $(tail -n 20 "$WORK/said")"
    sleep "$POLL_SECONDS"
  done
}

# give_up makes this the last try of the command that await is running.
give_up() { deadline=0; }

metadata() {
  local session
  session=$(curl -fsS -m 5 --retry 3 --noproxy '*' -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' "$IMDS/latest/api/token") &&
    curl -fsS -m 5 --retry 3 --noproxy '*' -H "X-aws-ec2-metadata-token: $session" "$IMDS/latest/meta-data/$1"
}

# read_secret ARN FILE
read_secret() {
  aws secretsmanager get-secret-value --secret-id "$1" --query SecretString --output text >"$WORK/$2"
}
