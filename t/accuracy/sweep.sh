#!/bin/bash
# Sweeps every instruction of this machine twice, and shows how long that takes, how well the two
# agree, how many opcodes are timed, and what the patch from the first does for LLVM's model.
#
#   sweep.sh [FOLDER]    FOLDER keeps the sweeps, and those that it has are not taken again
set -euo pipefail
export LC_ALL=C

here=$(cd "${0%/*}" && pwd)
data=${SHARED:-$here/../../../shared}/data
work=${1:-$(mktemp -d)}
(($#)) || trap 'rm -rf "$work"' EXIT
mkdir -p "$work"
status=0

for sweep in first second; do
    [[ ! -s $work/$sweep.tsv ]] || continue
    began=$SECONDS
    snippets | measure >"$work/sweeping.tsv"
    mv "$work/sweeping.tsv" "$work/$sweep.tsv"
    echo "the $sweep sweep: $(($(wc -l <"$work/$sweep.tsv") - 1)) points in $((SECONDS - began)) s (target: 600 s on a quiet core)"
done

# pick COLUMNS: those of the table on stdin, without the header.
pick() {
    mlr --tsv --headerless-tsv-output cut -o -f "$1"
}

paste <(pick value <"$work/first.tsv") <(pick value <"$work/second.tsv") | awk -F'\t' '
    $1 == "" && $2 == "" { next }
    { gap = $1 > $2 ? $1 - $2 : $2 - $1; count++; near += $1 != "" && $2 != "" && (gap <= 0.05 || gap <= 0.03 * $1) }
    END {
        printf "the sweeps agree within 0.05 cycle or 3%% on %.2f%% of %d points (target: 98%%)\n", 100 * near / count, count
        exit near < 0.98 * count
    }' || status=1

cpu=$(pick cpu <"$work/first.tsv" | sed -n 1p)
timed_opcodes() {
    pick opcode,value | awk -F'\t' '$2 != "" { print $1 }' | sort -u
}

# llvm-exegesis ran on a Zen 4. On another CPU, what that has and this one lacks does not count.
if [[ -d $data/exegesis ]]; then
    xzcat "$data"/exegesis/*.yaml.xz | yaml2tsv | timed_opcodes >"$work/theirs"
    comm -23 <(snippets -m znver4 | pick opcode | sort -u) <(pick opcode <"$work/first.tsv" | sort -u) >"$work/lacking"
    ours=$(timed_opcodes <"$work/first.tsv" | wc -l)
    theirs=$(comm -23 "$work/theirs" "$work/lacking" | wc -l)
    echo "opcodes timed on $cpu: $ours (target: llvm-exegesis's $theirs)"
    ((ours >= theirs)) || status=1
fi

if [[ ! -r $data/timed/$cpu.csv.xz ]]; then
    echo "There are no timings of $cpu in $data/timed to judge the patch by; SHARED names the folder."
    exit "$status"
fi
cluster "$work/first.tsv" | schedcheck -v patch >"$work/patch.tsv"
xzcat "$data/timed/$cpu.csv.xz" | tail -n +2 | cut -d, -f 1,2 >"$work/timed.csv"
disasm -f hex "$work/timed.csv" >"$work/blocks.tsv"

# within [FLAG...]: the percentage of the timings that LLVM's model predicts within 10%.
within() {
    simulate -L -m "$cpu" "$@" "$work/blocks.tsv" | pick cycles_per_iteration |
        paste -d, "$work/timed.csv" - |
        awk -F, '{ near += $3 >= 0.9 * $2 && $3 <= 1.1 * $2 } END { printf "%.1f\n", 100 * near / NR }'
}

after=$(within -p "$work/patch.tsv")
echo "timed/$cpu within 10% under -L: $(within)% without the patch, $after% with it (target: 93%)"
((${after%.*} >= 93)) || status=1
exit "$status"
