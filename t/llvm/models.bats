#!/usr/bin/env bats
# The committed models against the LLVM that they were exported from. FULL=1 asks about more
# operands on every CPU, and runs the exporter of LLVM 19 for the encodings too.
load ../helper

export_models() {
    make -s -j"$(nproc)" -C "$ROOT" B="$BUILD" MODELS="$PWD/models" "$@" models
}

@test "make models gives the committed files byte for byte" {
    export_models
    # The folder also holds files that are written by hand or by other tools.
    diff -r "$ROOT/contrib/models" models >differences || true
    empty "$(grep -v "^Only in $ROOT/" differences)"
    same "$(find models -name classes.tsv | wc -l)" "$(find "$ROOT/contrib/models" -name classes.tsv | wc -l)"
}

@test "the models stay under 25 MB" {
    bytes=$(du -sb "$ROOT/contrib/models" | cut -f1)
    echo "# contrib/models: $bytes bytes" >&3
    ((bytes < 25000000))
}

@test "classes, idioms and clearing equal LLVM's on random operands, for every model" {
    total=0
    while read -r cpu arch model; do
        [[ ${FULL-} || $cpu == "$model" || $cpu == sifive-x280 ]] || continue
        model-answers "$arch" "$cpu" $((${FULL:-0} ? 60 : 10)) >llvm.txt
        cut -f1,2 llvm.txt | resolve "$cpu" "$arch" | diff llvm.txt - | head
        total=$((total + $(wc -l <llvm.txt)))
    done < <(tail -n +2 "$ROOT/contrib/models/cpus.tsv")
    echo "# $total instructions resolved as LLVM does" >&3
    ((total > 500000))
}

@test "the exporter builds against LLVM 19, and the tools read what it writes" {
    [[ ${FULL-} ]] || only=(MODEL_PARTS=models)
    export_models LLVM_CONFIG=llvm-config-19 "${only[@]}"
    contains "$(<models/NOTICE)" "LLVM 19."
    export UOPKIT_MODELS=models
    same "$(yaml2tsv "$CASES/single_wrong.yaml" | schedcheck | columns expected verdict)" "3 mismatch"
    same "$(disasm -t aarch64 "$CASES/zero_register.s" | simulate -m cortex-a57 | columns cycles_per_iteration)" 5
    contains "$(<models/cpus.tsv)" $'\nraptorlake\tx86_64\talderlake\n'
    # Every core opens on these tables, and the effects still work.
    simulate -m "$(simulate -l | cut -f 1 | tail -n +2 | paste -sd ,)" <<<$'region\tindex\tinstruction' >/dev/null
    same "$(disasm "$CASES/hardware/count_in_memory.s" | simulate -m alderlake,sapphirerapids,raptorlake |
        columns cycles_per_iteration | xargs)" '1 1 1'
    # For tzcnt and valignq on znver4, llvm-mca 19 gives 2 and 4 cycles, and llvm-mca 22 gives 1 and 2.
    printf '%s\tlatency\tznver4\t%s\t%s\n' 1 'TZCNT64rr RAX RAX' 1 2 'VALIGNQZrri ZMM0 ZMM0 ZMM0 i_0x1' 4 |
        cat <(printf 'id\tmode\tcpu\tinstructions\tvalue\n') - >points.tsv
    schedcheck points.tsv >19.tsv
    unset UOPKIT_MODELS
    run -1 --separate-stderr schedcheck -x -b 19.tsv points.tsv
    same "$(columns opcode change old_expected expected <<<"$output" | xargs)" \
        'VALIGNQZrri broke 4 2 TZCNT64rr mended 2 1'
}
