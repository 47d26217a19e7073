#!/bin/bash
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
