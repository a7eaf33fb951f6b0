#!/usr/bin/env bats
# The wrapper against llvm-mca, byte for byte but for the spelling of instructions. It takes a part
# of LLVM's own tests and 40 BHive blocks for each model; FULL=1 takes all the tests and 500 blocks.
load ../helper
load ../mca
load cycles
load mca

# runs_agree FOLDER EVERY PERCENT: for the runs that simulate, and for those that only print tables.
runs_agree() {
    [[ -d $SHARED/data/llvm-tests ]] || skip "no data in $SHARED"
    EVERY=$((${FULL:-0} ? 1 : $2)) "$ROOT/t/llvm/mca-runs" "$SHARED/data/llvm-tests/llvm-mca" "$1/" |
        awk -F'\t' -v label="$1" -v least="$3" '
            $2 != "refused" { runs[$2]++; same[$2] += $3 == "same"; if ($3 != "same") print "# " $0 }
            END {
                for (kind in runs) {
                    printf "# %s, %s: %d of %d runs agree\n", label, kind, same[kind], runs[kind]
                    passed += 100 * same[kind] >= least * runs[kind]
                }
                exit passed != 2
            }' >&3
}

@test "98% of the x86-64 runs of LLVM's tests agree" {
    runs_agree X86 3 98
}

@test "95% of the AArch64 runs agree" {
    runs_agree AArch64 3 95
}

@test "90% of the 64-bit RISC-V runs agree" {
    runs_agree RISCV 3 90
}

@test "all views agree for 98% of the BHive blocks, on every x86-64 model" {
    [[ -d $SHARED/data/bhive ]] || skip "no data in $SHARED"
    every=$((${FULL:-0} ? 30 : 375)) models=0
    for model in $(simulate -L -l | awk '$2 == "x86_64" && $1 == $3 { print $1 }'); do
        cat "$SHARED"/data/bhive/*.csv | awk -v n=$every -v k=$models 'NR % n == k' |
            disasm -f hex -t x86_64 | as_regions >blocks.s
        flags=(-mtriple=x86_64 -mcpu="$model" -all-views -skip-unsupported-instructions=any blocks.s)
        AS=$LLVM_BIN/llvm-mc mca "${flags[@]}" >ours
        "$LLVM_BIN/llvm-mca" "${flags[@]}" >theirs
        same_regions ours theirs
        models=$((models + 1))
    done >counts
    awk '{ same += $1; all += $2 }
        END { print "# " same " of " all " blocks agree"; exit NR != 17 || all < 500 || same < 0.98 * all }' counts >&3
}

@test "the answers that the wrapper's tests expect are llvm-mca's" {
    for file in "$DATA"/mca/*.s; do
        answers "$LLVM_BIN/llvm-mca" "$file" | diff -u "${file%.s}.out" -
    done
}

@test "a wrapper that is off by a digit is caught" {
    printf '#!/bin/sh\n"%s" "$@" | sed "s/^1\\.     2 /1.     3 /"\n' "$ROOT/contrib/compat/llvm-mca" >wrong
    chmod +x wrong
    same "$("$ROOT/t/llvm/mca-runs" "$DATA/mca" views.s | cut -f 3)" same
    same "$(WRAPPER=$PWD/wrong "$ROOT/t/llvm/mca-runs" "$DATA/mca" views.s | cut -f 3)" differs
}
