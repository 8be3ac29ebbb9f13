#!/bin/sh
# Stands before spinseek_validator.py, with its arguments and statuses. It passes the usual valid
# results itself, since starting Python for them would halve a validator's speed.
trap 'exit 3' HUP INT TERM
bin=${0%/*} result=$1
upload=${result##*/}
job=${upload%_*_r*}
search=${job#spinseek_}
checked=$bin/../spinseek_checked/$job

is_borne_out() {
  set -- "$bin"/../download/*/"$job.job" "$bin"/../download/*/"spinseek_${search%%_*}_shared.wu"
  [ -f "$1" ] && [ -d "${checked%/*}" ] &&
    "$bin/spinseek" validate "$result" --unit="$1" --shared="$2" 2>/dev/null
}

if [ -s "$result" ] && cmp -s -- "$result" "${2-$checked}"; then exit 0; fi
if [ $# = 1 ] && is_borne_out; then
  cp -- "$result" "$checked.part" && mv -- "$checked.part" "$checked"
  exit 0
fi
exec "$bin/spinseek_validator.py" "$@"
