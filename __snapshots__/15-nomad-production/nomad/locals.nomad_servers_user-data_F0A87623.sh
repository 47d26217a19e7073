#!/bin/bash
AWS_REGION='us-east-1'
CLIENTS_SECRET='${aws_secretsmanager_secret.nomad_clients-secret_5D90D5F0.arn}'
CLUSTER_ID='${aws_security_group.nomad_server-network_group_1F90392F.id}'
NOMAD_SHA256='19dac5642a2ba5305e6ff8efee06a708d760ebe4d1cd7936bc3dc526f477dc12'
NOMAD_URL='https://releases.hashicorp.com/nomad/1.11.3/nomad_1.11.3_linux_amd64.zip'
OPERATOR_SECRET='${aws_secretsmanager_secret.nomad_operator-secret_867232CB.arn}'
SERVERS_SECRET='${aws_secretsmanager_secret.nomad_servers-secret_03C82682.arn}'
SERVER_COUNT='3'
SERVER_TAG='drydock:nomad-server'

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

# Run by cloud-init, this sets the machine up and installs itself. Nomad and systemd then call its steps by name.
SELF=$ROOT/usr/local/sbin/drydock-nomad
UNITS=$ROOT/etc/systemd/system
# Nomad's own provider=aws insists on a dual-stack endpoint, which some regions lack.
export JOIN="server_join {
    retry_join     = [\"exec=$SELF servers\"]
    retry_interval = \"10s\"
  }"

servers() {
  aws ec2 describe-instances --query 'Reservations[].Instances[].PrivateIpAddress' --output text \
    --filters "Name=tag:$SERVER_TAG,Values=$CLUSTER_ID" Name=instance-state-name,Values=running | xargs
}

install_nomad() {
  await "Nomad to download" curl -fsSL -m 300 -o "$WORK/nomad.zip" "$NOMAD_URL"
  sha256sum --check --status <<<"$NOMAD_SHA256  $WORK/nomad.zip" ||
    fail "$NOMAD_URL does not have the SHA-256 $NOMAD_SHA256; check nomad.version and nomad.sha256"
  await "packages to install" dnf install -y dmidecode jq unzip
  unzip -q "$WORK/nomad.zip" nomad -d "$WORK"
  install -m 0755 "$WORK/nomad" "$ROOT/usr/bin/nomad"
  useradd --system --user-group --home-dir /var/lib/nomad --shell /sbin/nologin nomad
  install -d -m 0700 -o "$RUN_AS" "$ROOT/var/lib/nomad"
  install -d -m 2750 -g nomad "$ETC"
}

configure() {
  install -D -m 0755 "$0" "$SELF"
  certificates
  cat >"$WORK/nomad.hcl" <<HCL
name                 = "$INSTANCE"
data_dir             = "$ROOT/var/lib/nomad"
bind_addr            = "$ADDRESS"
disable_update_check = true
# SIGTERM leaves the cluster for good. A restart or a reboot sends SIGINT.
leave_on_terminate = true
advertise {
  http = "$ADDRESS"
  rpc  = "$ADDRESS"
  serf = "$ADDRESS"
}
acl {
  enabled = true
}
tls {
  http                   = true
  rpc                    = true
  verify_server_hostname = true
  ca_file                = "$ETC/ca.pem"
  cert_file              = "$ETC/cert.pem"
  key_file               = "$ETC/key.pem"
}
HCL
  agent_config >>"$WORK/nomad.hcl"
  cat "$WORK/nomad.hcl" >"$ETC/nomad.hcl"
}

# unit NAME TARGET writes a unit that starts after the network.
unit() {
  {
    printf '[Unit]\nWants=network-online.target\nAfter=network-online.target docker.service\n'
    cat
    printf '[Install]\nWantedBy=%s.target\n' "${2:-multi-user}"
  } >"$UNITS/$1"
  chmod 0644 "$UNITS/$1"
}

start() {
  unit nomad.service <<UNIT
[Service]
User=$RUN_AS
ExecStart=/usr/bin/nomad agent -config $ETC
ExecReload=/bin/kill -HUP \$MAINPID
KillMode=process
KillSignal=SIGINT
LimitNOFILE=65536
TasksMax=infinity
OOMScoreAdjust=-1000
Restart=on-failure
RestartSec=5
UNIT
  unit drydock-leave.service <<<$'[Service]\nRestart=on-failure\nRestartSec=10\n'"ExecStart=$SELF leave"
  unit drydock-renew.service <<<$'[Service]\nType=oneshot\n'"ExecStart=$SELF renew"
  unit drydock-renew.timer timers <<<$'[Timer]\nOnCalendar=weekly\nRandomizedDelaySec=1d\nPersistent=true'
  systemctl daemon-reload
  systemctl enable --now --no-block nomad.service drydock-leave.service drydock-renew.timer
}

complete_hook() {
  local group
  group=$(aws autoscaling describe-auto-scaling-instances --instance-ids "$INSTANCE" \
    --query 'AutoScalingInstances[0].AutoScalingGroupName' --output text) &&
    aws autoscaling complete-lifecycle-action --auto-scaling-group-name "$group" --instance-id "$INSTANCE" \
      --lifecycle-hook-name "$1" --lifecycle-action-result CONTINUE
}

# Until this ends, the group does not count the machine, and so takes no old one away.
join() {
  await_ready
  await "the Auto Scaling group to take this machine into service" complete_hook join
}

stopped() { ! systemctl is-active --quiet nomad.service; }

# A server gives up its vote before it goes, and a client its allocations.
leave() {
  until [[ $(metadata autoscaling/target-lifecycle-state) == Terminated ]]; do sleep "$POLL_SECONDS"; done
  stopped || systemctl kill --kill-who=main --signal=TERM nomad.service
  await "Nomad to leave the cluster" stopped
  systemctl stop nomad.service # or after a failed exit it would restart and rejoin
  await "the Auto Scaling group to let this machine go" complete_hook leave
}

renew() {
  certificates
  systemctl reload nomad.service
}

boot() {
  install_nomad
  prepare_machine
  configure
  start
  join
}

case ${1:-boot} in
  servers) servers ;;
  boot | configure | join | leave | renew)
    INSTANCE=$(metadata instance-id)
    ADDRESS=$(metadata local-ipv4)
    "${1:-boot}"
    ;;
  *) fail "there is no step $1; use servers, configure, join, leave or renew" ;;
esac
