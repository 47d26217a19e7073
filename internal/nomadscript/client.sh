#!/bin/bash
# What a client adds to boot.sh.
export RUN_AS=root

prepare_machine() {
  await "Docker to install" dnf install -y docker
  systemctl enable --now docker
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

# The clients share a certificate, so it names no address.
joined() {
  curl -fsS -m 10 --noproxy '*' --cacert "$ETC/ca.pem" --resolve "client.global.nomad:4646:$ADDRESS" \
    https://client.global.nomad:4646/v1/agent/health
}

await_ready() { await "this client to reach a server" joined; }
