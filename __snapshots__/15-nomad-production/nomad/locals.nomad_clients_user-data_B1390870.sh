#!/bin/bash
AWS_REGION='us-east-1'
CLIENTS_SECRET='${aws_secretsmanager_secret.nomad_clients-secret_5D90D5F0.arn}'
CLUSTER_ID='${aws_security_group.nomad_server-network_group_1F90392F.id}'
CSI='true'
NOMAD_SHA256='19dac5642a2ba5305e6ff8efee06a708d760ebe4d1cd7936bc3dc526f477dc12'
NOMAD_URL='https://releases.hashicorp.com/nomad/1.11.3/nomad_1.11.3_linux_amd64.zip'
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

# What a client adds to boot.sh.
export RUN_AS=root

prepare_machine() {
  await "Docker to install" dnf install -y docker
  systemctl enable --now docker
  unit drydock-rejoin.service <<<$'[Service]\nType=oneshot\n'"ExecStart=$SELF rejoin"
  unit drydock-rejoin.timer timers <<<$'[Timer]\nOnActiveSec=2min\nOnUnitInactiveSec=1min\nAccuracySec=5s'
  systemctl enable --now --no-block drydock-rejoin.timer
}

certificates() {
  await "the servers to store the clients' secret" read_secret "$CLIENTS_SECRET" clients
  local part
  for part in ca cert key; do jq -er ".$part" "$WORK/clients" >"$ETC/$part.pem"; done
}

agent_config() {
  cat <<HCL
client {
  enabled = true
  # The EFS plugin's tunnels listen on 20049 to 21049.
  min_dynamic_port = 21050
  drain_on_shutdown {
    deadline = "5m"
  }
  $JOIN
}
plugin "docker" {
  config {
    allow_privileged = $CSI
    volumes {
      enabled = $CSI
    }
  }
}
HCL
}

# ask PATH reads from this client's API. The clients share a certificate, so it names no address.
ask() {
  curl -fsS -m 10 --noproxy '*' --cacert "$ETC/ca.pem" --resolve "client.global.nomad:4646:$ADDRESS" \
    "https://client.global.nomad:4646/v1/$1"
}

# Any server answers this, with no token and even with no leader.
reaches_a_server() { ask 'status/leader?stale'; }

docker_answers() {
  local socket=${DOCKER_HOST:-unix:///var/run/docker.sock}
  curl -fsS -m 10 --noproxy '*' --unix-socket "${socket#unix://}" http://localhost/_ping
}

# Nomad makes a folder for a CSI plugin once that is placed here, and the plugin puts its socket in it.
has_plugin() { compgen -G "$ROOT/var/lib/nomad/client/csi/plugins/*$1" >/dev/null; }

# In a first deploy no plugin comes, since it is submitted only once the clients are in service.
await_plugin() {
  for _ in {1..15}; do
    has_plugin '' && break
    sleep "$POLL_SECONDS"
  done
  ! has_plugin '' || await "the EFS plugin to start" has_plugin /csi.sock
}

# A refresh takes a working client away as soon as this one is ready.
await_ready() {
  await "Docker to answer" docker_answers
  await "this client to reach a server" reaches_a_server
  [[ $CSI == false ]] || await_plugin
}

# Nomad looks for servers only until it has found one, so it is restarted if it has lost them all. Its tasks run on.
rejoin() {
  local running
  for _ in 1 2 3; do
    reaches_a_server >/dev/null && return
    sleep "$POLL_SECONDS"
  done
  running=$(bash "$0" servers)
  [[ -n $running && $(metadata autoscaling/target-lifecycle-state) != Terminated ]] || return 0
  say "restarting Nomad, which reaches none of the servers $running"
  systemctl try-restart nomad.service
}

# This step is not among those of boot.sh, where a change replaces the servers too.
if [[ ${1:-} == rejoin ]]; then
  ADDRESS=$(metadata local-ipv4)
  rejoin
  exit
fi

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
