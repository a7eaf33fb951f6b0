#!/usr/bin/env bats
# simulate -L against llvm-mca, in total cycles, on the BHive blocks. Each model gets another 1,500
# of them; FULL=1 gives it all 15,000.
load ../helper
load cycles

@test "total cycles equal llvm-mca's for 99.9% of the BHive blocks on each x86-64 model" {
    [[ -d $SHARED/data/bhive ]] || skip "no data in $SHARED"
    every=$((${FULL:-0} ? 1 : 10)) models=0 failed=0
    for model in $(simulate -L -l | awk '$2 == "x86_64" && $1 == $3 { print $1 }'); do
        cat "$SHARED"/data/bhive/*.csv | awk -v n=$every -v k=$models 'NR % n == k % n' |
            disasm -f hex -t x86_64 >blocks.tsv
        cycles_agree blocks.tsv x86_64 "$model" || failed=1
        models=$((models + 1))
    done
    ((models == 17 && !failed))
}
