#!/usr/bin/env bats
# Snippets that llvm-exegesis generates for AArch64 and RISC-V, with synthetic values, through our
# tools and through its own analysis. FULL=1 takes every opcode. llvm-exegesis picks registers
# without a seed, so the counts vary a little.
load ../helper
load ../points

# snippets ARCH CPU MODE: YAML without values, for a sample of the opcodes.
snippets() {
    local names

    names=$(awk -F'\t' -v step=$((${FULL:-0} ? 1 : 16)) 'NR > 1 && NR % step == 0 { print $1 }' \
        "$ROOT/contrib/models/$1/opcodes.tsv")
    # It aborts on a few opcodes, so each run has only some.
    xargs -n 100 <<<"$names" | tr ' ' , | while read -r some; do
        "$LLVM_BIN/llvm-exegesis" -mtriple="$1-linux-gnu" -mcpu="$2" -mode="$3" -opcode-name="$some" \
            -benchmark-phase=prepare-snippet -ignore-invalid-sched-class 2>/dev/null || :
    done
}

# with_synthetic_values: three points for each snippet that the model has a class for. A value is
# the model's, and for every fifth class two cycles more.
with_synthetic_values() {
    yaml2tsv | awk -F'\t' -v OFS='\t' '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print; next }
        { $at["error"] = ""; $at["value"] = 1; $at["measurements"] = $at["mode"] "=1"; print }' |
        schedcheck -q | tee judged.tsv | awk -F'\t' '
            NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
            $at["expected"] != "" {
                value = $at["expected"] + 2 * ($at["class_id"] % 5 == 0)
                gsub(/i_0xffff[0-9a-f]*/, "i_0x1", $at["instructions"]) # LLVM cannot read these
                gsub(/; /, "\047\n    - \047", $at["instructions"])
                for (run = 0; run < 3; run++) {
                    print "---\nmode: " $at["mode"] "\nkey:\n  instructions:"
                    print "    - \047" $at["instructions"] "\047\n  config: \047\047"
                    print "  register_initial_values: []\ncpu_name: " $at["cpu"]
                    print "llvm_triple: " $at["triple"] "\nmin_instructions: 10000\nmeasurements:"
                    print "  - { key: " $at["mode"] ", value: " value ", per_snippet_value: " value " }"
                    print "error: \047\047\ninfo: \047\047\nassembled_snippet: \047\047\n..."
                }
            }'
}

# The rows of a clusters file as "id,config,class,values", without the snippet.
cluster_rows() {
    sed -E '1d; /^$/d; s/^([0-9]+),("[^"]*"|[^,]*)/\1/' "$1" | sort
}

sweep_agrees() {
    local flags=(-mode=analysis -benchmarks-file=sweep.yaml) points

    snippets "$@" | with_synthetic_values >sweep.yaml
    # A snippet is judged unless the model has no class for it.
    empty "$(where verdict unknown <judged.tsv | columns reason | sed '/has no entry/d')"
    "$LLVM_BIN/llvm-exegesis" "${flags[@]}" -analysis-clusters-output-file=theirs.csv \
        -analysis-inconsistencies-output-file=theirs.html >/dev/null 2>&1
    "$ROOT/contrib/compat/llvm-exegesis" "${flags[@]}" -analysis-clusters-output-file=ours.csv
    same "$(cluster_rows ours.csv)" "$(cluster_rows theirs.csv)"

    yaml2tsv sweep.yaml | cluster | schedcheck -v classes | where verdict mismatch | where stable 1 |
        columns class class_id | sort -u | cut -d' ' -f1 >findings
    same "$(sort findings)" "$(grep -o 'sched-class-name">[^<]*' theirs.html | cut -d'>' -f2 | sort)"
    points=$(cluster_rows ours.csv | wc -l)
    echo "# $2 $3: the same clusters and classes for $points points, and $(wc -l <findings) findings" >&3
    ((points >= 300 && $(wc -l <findings) >= 5))
}

@test "AArch64: synthetic sweeps give LLVM's clusters, classes and findings" {
    sweep_agrees aarch64 neoverse-v2 latency
    sweep_agrees aarch64 cortex-a510 inverse_throughput
}

@test "RISC-V: synthetic sweeps give LLVM's clusters, classes and findings" {
    sweep_agrees riscv64 sifive-p670 latency
    sweep_agrees riscv64 spacemit-x60 inverse_throughput
}
