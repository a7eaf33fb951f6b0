# Times commands for the scripts of `make bench`, in a scratch folder that this enters.
# shellcheck disable=SC2034 # for those who load this
set -euo pipefail
export LC_ALL=C

root=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
shared=$(realpath -m "${SHARED:-$root/../shared}")
llvm=${LLVM_BIN:-/usr/lib/llvm-22/bin}
PATH=${BUILD:-$root/build}/bin:${BUILD:-$root/build}/t:$root/contrib/parallel:$llvm:$PATH
unset AS UOPKIT_MODELS UOPKIT_PREFIX
# shellcheck source=../figure.bash
source "$root/t/figure.bash"
# In percent. On a shared machine a ratio of two times moves by a third between runs.
NOISE=33

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "bench: $1" >&2
    exit 2
}

# timed NAME COMMAND: writes "seconds CPU-seconds MB" to NAME, and the command's output to NAME.out.
# The command is repeated for BENCH_SECONDS (4) or 41 times, and its median counts. Memory is the peak
# of its largest process. The first run is under time(1) for that, and counts only if it is the only one.
timed() {
    local name=$1 command=$2 TIMEFORMAT='%3U %3S' runs=0 start
    local deadline=$((${EPOCHREALTIME/./} + ${BENCH_SECONDS:-4} * 1000000))

    command time -o first -f '%e %U %S %M' bash -o pipefail -c "$command" >"$name.out" 2>errors ||
        fail "$command: $(tail -n 3 errors)"
    : >samples
    while ((${EPOCHREALTIME/./} < deadline && runs++ < 41)); do
        rm "$name.out" # or the kernel's work to truncate it would be timed
        start=${EPOCHREALTIME/./}
        { time eval "$command" >"$name.out" 2>errors; } 2>cpu || fail "$command: $(tail -n 3 errors)"
        echo "$((${EPOCHREALTIME/./} - start)) $(<cpu)" >>samples
    done
    sort -n samples | awk '
        NR == 1 { wall[1] = $1; cpu = $2 + $3; mb = $4 / 1024; next }
        { wall[++n] = $1 / 1e6; total += $2 + $3 }
        END { print wall[n ? int(n / 2) + 1 : 1], n ? total / n : cpu, mb }' first - >"$name"
    awk -v command="$command" '{ printf "  %8.4f s %8.4f s of CPU %6.1f MB  %.70s\n", $1, $2, $3, command }' "$name"
}

# seconds NAME, megabytes NAME: what `timed` found.
seconds() { awk '{ printf "%.3f\n", $1 }' "$1"; }
megabytes() { awk '{ printf "%.0f\n", $3 }' "$1"; }

# ratio NAME OTHER: how many times as long the first took.
ratio() { paste "$1" "$2" | awk '{ printf "%.1f\n", $1 / $4 }'; }
