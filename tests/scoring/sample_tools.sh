# shellcheck shell=bash disable=SC2034
# For the scripts that make samples, which take a program and a folder.
if (($# != 2)); then
  echo "usage: $0 PROGRAM FOLDER" >&2
  exit 2
fi
spinseek=$(realpath "$1")
mkdir -p "$2"
samples=$(realpath "$2")
work=$(realpath "$(mktemp -d)")
trap 'rm -r "$work"' EXIT
cd "$work"
on_cpu=(--backend cpu --nthreads 1)

# photons NAME FLAG...
photons() {
  "$spinseek" simulate --out "$1.fits" --days 200 "${@:2}"
}

# kill_after N CHECKPOINT ARGUMENT...: kills the program once it has saved CHECKPOINT N times.
# The next file that it begins is a checkpoint or the result. Fails if the program ends first.
kill_after() {
  local status=0
  strace -f -o /dev/null -P "$2.part" -P "${2%.checkpoint}.part" \
    -e inject=openat:signal=KILL:when=$(($1 + 1)) \
    "$spinseek" "${@:3}" "${on_cpu[@]}" --checkpoint-interval 0 || status=$?
  ((status == 137))
} 2>/dev/null
