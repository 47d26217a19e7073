#!/bin/bash
# Nomad lays this file over nomad.hcl.
if [[ ${1:-boot} == boot || $1 == configure ]]; then
  install -D -m 0640 /dev/stdin "$ETC/pool.hcl" <<<"client {
$CLIENT_SETTINGS}"
fi
