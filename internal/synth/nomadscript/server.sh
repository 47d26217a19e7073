#!/bin/bash
# What a server adds to boot.sh.
export RUN_AS=nomad

prepare_machine() { :; }

# write_once ARN VERSION FILE. Secrets Manager keeps the first value that it is given for a version.
write_once() {
  aws secretsmanager put-secret-value --secret-id "$1" --client-request-token "drydock-nomad-written-once-$2" \
    --secret-string "file://$WORK/$3" >/dev/null 2>"$WORK/refusal" ||
    grep -q ResourceExistsException "$WORK/refusal" || { cat "$WORK/refusal" && false; }
}

# Every server that finds the secret empty offers its own, and then reads the winner's.
agree_on_secrets() {
  read_secret "$SERVERS_SECRET" servers && return
  (cd "$(mktemp -d -p "$WORK")" && nomad tls ca create -days 3650 && nomad operator gossip keyring generate >gossip-key &&
    jq -n --rawfile ca nomad-agent-ca.pem --rawfile ca_key nomad-agent-ca-key.pem --rawfile gossip gossip-key \
      --rawfile token /proc/sys/kernel/random/uuid '$ARGS.named | map_values(rtrimstr("\n"))' >../offer) &&
    write_once "$SERVERS_SECRET" servers offer && read_secret "$SERVERS_SECRET" servers
}

# Issues this server's certificate, and this month's for the clients. Each lasts a year.
certificates() {
  await "the servers' secret" agree_on_secrets
  cd "$WORK" || exit
  jq -er .ca servers >nomad-agent-ca.pem
  jq -er .ca_key servers >nomad-agent-ca-key.pem
  nomad tls cert create -server -additional-ipaddress "$ADDRESS" >/dev/null
  nomad tls cert create -client >/dev/null
  jq '{ca, token}' servers >operator
  jq --rawfile cert global-client-nomad.pem --rawfile key global-client-nomad-key.pem '{ca, $cert, $key}' servers >clients
  await "the operator's secret to be stored" write_once "$OPERATOR_SECRET" operator operator
  await "the clients' secret to be stored" write_once "$CLIENTS_SECRET" "$(date -u +%Y-%m)" clients
  cat nomad-agent-ca.pem >"$ETC/ca.pem"
  cat global-server-nomad.pem >"$ETC/cert.pem"
  cat global-server-nomad-key.pem >"$ETC/key.pem"
}

# A server joins a cluster that has a leader, and only otherwise helps to found one. A lone
# server would found one at once, so it waits while another might still hold the old cluster.
decide_on_founding() {
  local all other alone=true
  all=$(servers) || return
  for other in $all; do
    [[ $other == "$ADDRESS" ]] && continue
    alone=false
    has_leader "$other" && FOUNDERS=0 && return
  done
  FOUNDERS=$SERVER_COUNT
  ((SERVER_COUNT > 1)) || $alone
}

agent_config() {
  await "the other servers to have a leader or be gone" decide_on_founding
  cat <<HCL
addresses {
  http = "127.0.0.1 $ADDRESS"
}
server {
  enabled          = true
  bootstrap_expect = $FOUNDERS
  encrypt          = "$(jq -er .gossip "$WORK/servers")"
  $JOIN
}
HCL
}

votes() { api operator/raft/configuration | jq -e --arg me "$ADDRESS:4647" 'any(.Servers[]; .Address == $me and .Voter)'; }

await_ready() {
  log_in
  await "this server to vote" votes
}
