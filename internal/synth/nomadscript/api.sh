#!/bin/bash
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
