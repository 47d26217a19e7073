#!/bin/bash
ACTION='{{ action }}'
AWS_REGION='us-east-1'
BUCKET='${data.terraform_remote_state.nomad-backups-state.outputs.bucket}'
OPERATOR_SECRET='${aws_secretsmanager_secret.nomad_operator-secret_867232CB.arn}'
SNAPSHOT='{{ snapshot }}'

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

# How a server's scripts talk to Nomad.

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

# Saves Raft's state to $BUCKET, or restores it from there. Every server runs this, and the leader acts.

leads() { [[ $(api status/leader | jq -r .) == "$ADDRESS:4647" ]]; }

# save [SUFFIX]
save() {
  local key
  key=$(date -u +%Y-%m-%dT%H-%M-%SZ)${1:-}.snap
  nomad operator snapshot save "$WORK/$key" >/dev/null
  nomad operator snapshot inspect "$WORK/$key" >/dev/null
  aws s3api put-object --bucket "$BUCKET" --key "$key" --body "$WORK/$key" >/dev/null
  say "saved $key"
}

# A snapshot of another cluster knows only its own tokens. Nomad takes one more if the leader's disk shows the index of its refusal.
readmit_operator() {
  local reset=$ROOT/var/lib/nomad/server/acl-bootstrap-reset
  token_works 2>"$WORK/refusal" && rm -f "$reset" && return
  sed -n 's/.*reset index: \([0-9]*\).*/\1/p' "$WORK/refusal" | install -m 0644 /dev/stdin "$reset"
  cat "$WORK/refusal"
  return 1
}

restore() {
  [[ $SNAPSHOT != none ]] || fail "name the snapshot, as in snapshot=2026-01-31T12-00-00Z.snap"
  aws s3api get-object --bucket "$BUCKET" --key "$SNAPSHOT" "$WORK/wanted" >/dev/null || fail "cannot read $SNAPSHOT in $BUCKET; nothing has changed"
  nomad operator snapshot inspect "$WORK/wanted" >/dev/null || fail "$SNAPSHOT is no snapshot of Nomad; nothing has changed"
  save -before-restore
  nomad operator snapshot restore "$WORK/wanted" >/dev/null
  await "Nomad to accept the operator's token again" readmit_operator
  say "restored $SNAPSHOT"
}

ADDRESS=$(metadata local-ipv4)
export ADDRESS
await "this server to boot; see /var/log/cloud-init-output.log" test -s "$ETC/nomad.hcl"
log_in
if leads; then "$ACTION"; else say "this server does not lead"; fi
