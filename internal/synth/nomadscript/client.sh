#!/bin/bash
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
