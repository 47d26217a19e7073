#!/bin/bash
# What a client adds for Nomad's bridge mode. Nomad looks for the plugins and the module only when it starts.

install_cni_plugins() {
  await "the CNI plugins to download" curl -fsSL -m 300 -o "$WORK/cni.tgz" "$CNI_URL"
  sha256sum --check --status <<<"$CNI_SHA256  $WORK/cni.tgz" || fail "$CNI_URL does not have the SHA-256 $CNI_SHA256"
  install -d -m 0755 "$ROOT/opt/cni/bin"
  tar -xzf "$WORK/cni.tgz" --no-same-owner -C "$ROOT/opt/cni/bin"
}

# The settings exist only once br_netfilter is loaded, at this boot and at every later one.
filter_bridged_traffic() {
  local settings=$ROOT/etc/sysctl.d/90-nomad-bridge.conf
  printf '%s\n' bridge br_netfilter | install -D -m 0644 /dev/stdin "$ROOT/etc/modules-load.d/nomad-bridge.conf"
  printf 'net.bridge.bridge-nf-call-%s = 1\n' arptables ip6tables iptables | install -D -m 0644 /dev/stdin "$settings"
  modprobe -a bridge br_netfilter
  sysctl -q -p "$settings"
}

if [[ ${1:-boot} == boot ]]; then
  await "iptables to install" dnf install -y iptables-nft tar
  install_cni_plugins
  filter_bridged_traffic
fi
