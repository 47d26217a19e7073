#!/bin/bash
# Shared by the boot script and the setup script. No secret is ever an argument, where ps would show it.
set -euo pipefail
shopt -s inherit_errexit
umask 027
export AWS_REGION AWS_PAGER=
IMDS=${AWS_EC2_METADATA_SERVICE_ENDPOINT:-http://169.254.169.254}
ROOT=${DRYDOCK_ROOT:-}
ETC=$ROOT/etc/nomad.d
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
  local what=$1 deadline=$((SECONDS + WAIT_SECONDS))
  shift
  until "$@" >"$WORK/said" 2>&1; do
    ((SECONDS < deadline)) || fail "gave up after ${WAIT_SECONDS}s waiting for $what: $(tail -n 20 "$WORK/said")"
    sleep "$POLL_SECONDS"
  done
}

metadata() {
  local session
  session=$(curl -fsS -m 5 --retry 3 --noproxy '*' -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 60' "$IMDS/latest/api/token") &&
    curl -fsS -m 5 --retry 3 --noproxy '*' -H "X-aws-ec2-metadata-token: $session" "$IMDS/latest/meta-data/$1"
}

# read_secret ARN FILE
read_secret() {
  aws secretsmanager get-secret-value --secret-id "$1" --query SecretString --output text >"$WORK/$2"
}

# api PATH [SERVER] reads from a server's API.
api() {
  curl -fsS -m 10 --noproxy '*' --cacert "$ETC/ca.pem" -K - "https://${2:-$ADDRESS}:4646/v1/$1" \
    <<<"header = \"X-Nomad-Token: ${NOMAD_TOKEN:-}\""
}

has_leader() { api status/leader "$@" | jq -e 'length > 0'; }

# The token is stored before Nomad hears of it, so it is never lost, and whichever server bootstraps, the result is the same.
token_works() { api acl/token/self >/dev/null || nomad acl bootstrap - <<<"$NOMAD_TOKEN" >/dev/null; }

log_in() {
  export NOMAD_ADDR=https://$ADDRESS:4646 NOMAD_CACERT=$ETC/ca.pem NOMAD_TOKEN=
  await "a leader" has_leader
  await "the operator's secret" read_secret "$OPERATOR_SECRET" operator
  NOMAD_TOKEN=$(jq -er .token "$WORK/operator")
  await "Nomad to accept the operator's token" token_works
}
