#!/bin/bash
# How right and how quick measure is on regions, on this machine, which must be x86-64: chains of
# known latency, and compiled loops against their timings inside a program.
set -euo pipefail
export LC_ALL=C

here=$(cd "${0%/*}" && pwd)
# shellcheck source=../figure.bash
source "$here/../figure.bash"
work=$(mktemp -d)
spinners=()
trap 'rm -rf "$work"; ((${#spinners[@]} == 0)) || kill "${spinners[@]}"' EXIT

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

# The error in percent of the worst of 30 chains.
worst_chain() {
    for _ in 1 2 3 4 5; do
        chains | measure | mlr --itsv --onidx head -n 1 -g region 'then' cut -o -f region,measured
    done | awk '
        { known = $1 + 0; error = 100 * ($2 > known ? $2 - known : known - $2) / known }
        error > worst { worst = error }
        END { if (NR) printf "%.2f\n", worst }'
}

figure -n 50 'the worst chain, % off' "$(worst_chain)" '<=2' znver3=1.6 znver5=2.7
for ((i = 1; i < $(nproc); i++)); do
    bash -c 'while :; do :; done' &
    spinners+=($!)
done
figure -n 50 'the same with the other cores busy' "$(worst_chain)" '<=2' znver3=1.6 znver5=2.7
((${#spinners[@]} == 0)) || kill "${spinners[@]}"
spinners=()

"$here/time-kernels" >"$work/timed.tsv"
near=$(measure "$work/timed.tsv" | mlr --itsv --onidx head -n 1 -g region 'then' \
    cut -o -f region,timed,measured |
    awk '{ near += $3 >= 0.9 * $2 && $3 <= 1.1 * $2 } END { printf "%.1f\n", 100 * near / NR }')
figure -n 5 'loops within 10% of their programs, %' "$near" '>=80' znver3=78 znver5=96.1

# Each loop in a run of its own, so that start-up counts. The median leaves out waits for the core.
mlr --tsv split -g region --prefix "$work/loop" "$work/timed.tsv"
TIMEFORMAT=%R
median=$(for loop in "$work"/loop_gcc-O3*; do
    { time measure "$loop" >/dev/null 2>&1; } 2>&1
done | sort -g | awk '{ seconds[NR] = $1 } END { print seconds[int((NR + 1) / 2)] }')
figure -n 33 'one loop in the median, seconds' "$median" '<=0.2' znver3=0.09 znver5=0.04
