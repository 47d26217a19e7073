#!/bin/bash
# Stands in for what the boot script asks of systemd about a running Nomad.
set -euo pipefail
[[ $* == "stop nomad.service" && ! -e $DRYDOCK_ROOT/nomad.pid ]] && exit
pid=$(cat "$DRYDOCK_ROOT/nomad.pid" 2>/dev/null) || exit 3
case $* in
  "is-active --quiet nomad.service") ;;
  "reload nomad.service") kill -HUP "$pid" ;;
  "kill --kill-who=main --signal=TERM nomad.service") kill -TERM "$pid" ;;
  "try-restart nomad.service")
    touch "$DRYDOCK_ROOT/nomad.restart"
    kill -INT "$pid"
    until [[ ! -e $DRYDOCK_ROOT/nomad.restart && -s $DRYDOCK_ROOT/nomad.pid ]]; do sleep 0.1; done
    ;;
  *) echo "the stand-in for systemctl does not know: $*" >&2 && exit 1 ;;
esac
