#!/bin/bash
# Saves Raft's state to $BUCKET, or restores it from there. Every server runs this, and the leader acts.

leads() { [[ $(api status/leader | jq -r .) == "$ADDRESS:4647" ]]; }

# save [SUFFIX]
save() {
  local key
  key=$(date -u +%Y-%m-%dT%H-%M-%SZ)${1:-}.snap
  nomad operator snapshot save "$WORK/$key" >/dev/null
  nomad operator snapshot inspect "$WORK/$key" >/dev/null
  aws s3api put-object --bucket "$BUCKET" --key "$key" --body "$WORK/$key" >/dev/null
  say "saved $key"
}

# A snapshot of another cluster knows only its own tokens. Nomad takes one more if the leader's disk shows the index of its refusal.
readmit_operator() {
  local reset=$ROOT/var/lib/nomad/server/acl-bootstrap-reset
  token_works 2>"$WORK/refusal" && rm -f "$reset" && return
  sed -n 's/.*reset index: \([0-9]*\).*/\1/p' "$WORK/refusal" | install -m 0644 /dev/stdin "$reset"
  cat "$WORK/refusal"
  return 1
}

restore() {
  [[ $SNAPSHOT != none ]] || fail "name the snapshot, as in snapshot=2026-01-31T12-00-00Z.snap"
  aws s3api get-object --bucket "$BUCKET" --key "$SNAPSHOT" "$WORK/wanted" >/dev/null || fail "cannot read $SNAPSHOT in $BUCKET; nothing has changed"
  nomad operator snapshot inspect "$WORK/wanted" >/dev/null || fail "$SNAPSHOT is no snapshot of Nomad; nothing has changed"
  save -before-restore
  nomad operator snapshot restore "$WORK/wanted" >/dev/null
  await "Nomad to accept the operator's token again" readmit_operator
  say "restored $SNAPSHOT"
}

ADDRESS=$(metadata local-ipv4)
export ADDRESS
await "this server to boot; see /var/log/cloud-init-output.log" test -s "$ETC/nomad.hcl"
log_in
if leads; then "$ACTION"; else say "this server does not lead"; fi
