#!/bin/bash
# How right and how quick measure is on regions, on this machine, which must be x86-64: chains of
# known latency, and compiled loops against their timings inside a program.
set -euo pipefail
export LC_ALL=C

here=$(cd "${0%/*}" && pwd)
work=$(mktemp -d)
spinners=()
trap 'rm -rf "$work"; ((${#spinners[@]} == 0)) || kill "${spinners[@]}"' EXIT
status=0

# The latencies are those of every x86-64 core with AVX2; no vector instruction has such a one.
chains() {
    while read -r cycles body; do
        printf '# LLVM-MCA-BEGIN %s\n%s\n# LLVM-MCA-END\n' "$cycles" "$body"
    done <<'END' | disasm
1 add %rbx, %rax
3 imul %rbx, %rax
2 xor %rbx, %rax; rol $3, %rax
4 1: imul %rax, %rax; xor %rbx, %rax; dec %rcx; jnz 1b
6 1: imul %rax, %rax; imul %rbx, %rax; dec %rcx; jnz 1b
3 1: add (%rsi), %rax; xor %rbx, %rax; sub %rdx, %rax; dec %rcx; jnz 1b
END
}

# score_chains LABEL
score_chains() {
    for _ in 1 2 3 4 5; do
        chains | measure | mlr --itsv --onidx head -n 1 -g region 'then' cut -o -f region,measured
    done | awk -v label="$1" '
        { known = $1 + 0; error = 100 * ($2 > known ? $2 - known : known - $2) / known }
        error > worst { worst = error }
        END {
            printf "%d chains, %s: the worst is off by %.2f%% (target: 2%%)\n", NR, label, worst
            exit NR == 0 || worst > 2
        }'
}

score_chains 'as the machine is' || status=1
for ((i = 1; i < $(nproc); i++)); do
    bash -c 'while :; do :; done' &
    spinners+=($!)
done
score_chains 'with the other cores busy' || status=1
((${#spinners[@]} == 0)) || kill "${spinners[@]}"
spinners=()

"$here/time-kernels" >"$work/timed.tsv"
measure "$work/timed.tsv" | mlr --itsv --onidx head -n 1 -g region 'then' \
    cut -o -f region,timed,measured | awk '
    { ratio = $3 / $2; error = ratio > 1 ? ratio - 1 : 1 - ratio; total += error; near += error <= 0.1 }
    END {
        printf "%d compiled loops: %.1f%% within 10%% of their programs (target: 80%%), mean error %.1f%%\n",
            NR, 100 * near / NR, 100 * total / NR
        exit near < 0.8 * NR
    }' || status=1

# Each loop in a run of its own, so that start-up counts. The median leaves out waits for the core.
mlr --tsv split -g region --prefix "$work/loop" "$work/timed.tsv"
TIMEFORMAT=%R
for loop in "$work"/loop_gcc-O3*; do
    { time measure "$loop" >/dev/null 2>&1; } 2>&1
done | sort -g | awk '
    { seconds[NR] = $1 }
    END {
        printf "one loop: %.3f s in the median (target: 0.2 s), %.3f s at most\n", seconds[int((NR + 1) / 2)], seconds[NR]
        exit seconds[int((NR + 1) / 2)] > 0.2
    }' || status=1
exit "$status"
