#!/usr/bin/env bash
# Under slurm.sh, runs two nights of farm.toml. In each, one shard waits at a gate while its job is disturbed.
set -euo pipefail

await() {
  local give_up=$((SECONDS + 240))
  until "$@"; do
    ((SECONDS < give_up)) || { echo "gave up on: $*" && exit 1; }
    sleep 0.2
  done
}
jobs_of_gated_pool() { squeue --noheader --array --name=clexact-pocl --format=%i "$@"; }
only_gated_shard_is_left() {
  [[ -e gate/reached && $(squeue --noheader --array --format=%j | grep -cvE 'report|deadline') == 1 ]]
}
gated_shard_is_pending() { [[ -n $(jobs_of_gated_pool --states=pending) ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start_night() {
  mkdir gate
  PROBE_GATE=$PWD/gate clexact_probe farm submit farm.toml --wait >"$1.txt" 2>&1 &
  submitter=$!
  await only_gated_shard_is_left
  job=$(jobs_of_gated_pool)
}
end_night() {
  local status=0
  wait "$submitter" || status=$?
  echo "status $status" >>"$1.txt"
  ln -s "$(readlink -f nights/latest)" "$1"
  await queue_is_empty
}

start_night requeued
scontrol requeue "$job"
await gated_shard_is_pending
rm -r gate
sleep 1 # a job's credential must be younger, in whole seconds, than the one that was revoked
scontrol update JobId="$job" StartTime=now
end_night requeued

# The only node of the pool dies for good. Slurm is told what SlurmdTimeout would show it minutes later, and
# the deadline is brought forward.
start_night lost
mapfile -t processes < <(scontrol listpids "$(jobs_of_gated_pool --format=%A)" two | awk 'NR > 1 { print $1 }')
mapfile -t parents < <(ps -o ppid= -p "${processes[*]}" | tr -d ' ')
processes+=("${parents[@]}" "$(cat "$(dirname "$SLURM_CONF")/two.pid")")
kill -STOP "${processes[@]}"
kill -KILL "${processes[@]}" || true # some are listed twice
scontrol update NodeName=two State=DOWN Reason=test
await gated_shard_is_pending
scontrol update JobId="$(squeue --noheader --format='%i %j' | awk '/deadline/ { print $1 }')" StartTime=now
end_night lost
