#!/usr/bin/env bats
# schedcheck -b: two models on one sweep, and two sweeps of one CPU.

load helper
load points

IMUL='IMUL64rr RCX RCX RDX' POPCNT='POPCNT64rr RAX RAX' ADD='ADD64rr RAX RAX RBX'

@test "a patch mends and breaks, and only what broke fails the check" {
    points skylake latency "$IMUL" 3 "$POPCNT" 1 "$ADD" 1 'PDEP64rr RAX RAX RAX' 9 >in.tsv
    schedcheck in.tsv >old.tsv
    printf 'kind\tname\tfield\tvalue\nopcode\tPOPCNT64rr\tlatency\t1\nopcode\tPDEP64rr\tlatency\t8\n' >good.tsv
    printf 'kind\tname\tfield\tvalue\nopcode\tIMUL64rr\tlatency\t4\n' >bad.tsv
    run -0 schedcheck -x -b old.tsv -p good.tsv in.tsv
    run -1 schedcheck -x -b old.tsv -p good.tsv -p bad.tsv in.tsv
    same "$(columns opcode change value old_expected expected <<<"$output")" 'IMUL64rr broke 3 3 4
POPCNT64rr mended 1 3 1
PDEP64rr better 9 3 8
ADD64rr same 1 1 1'
}

@test "another CPU's model is compared, and one that lacks an opcode breaks it" {
    points znver4 latency "$POPCNT" 1 'VFMADD231PDr XMM0 XMM0 XMM1 XMM2' 4 >in.tsv
    schedcheck in.tsv >old.tsv
    same "$(schedcheck -b old.tsv -m skylake in.tsv | columns old_cpu cpu change | xargs)" \
        'znver4 skylake broke znver4 skylake same'
    same "$(schedcheck -q -b old.tsv -m btver2 in.tsv | where opcode VFMADD231PDr | columns change verdict)" 'broke unknown'
}

@test "two sweeps are matched by opcode, and say which file they came from" {
    points skylake latency "$IMUL" 3 "$POPCNT" 3 "$ADD" 1 'LZCNT64rr RAX RAX' 3.09 | append file monday | schedcheck >old.tsv
    points skylake latency 'IMUL64rr RAX RAX RAX' 4 'POPCNT64rr RAX RBX' 1 'NEG64r RAX RAX' 1 'LZCNT64rr RAX RAX' 3.11 >new.tsv
    same "$(schedcheck -b old.tsv new.tsv | columns opcode change old_file file)" 'IMUL64rr broke monday new.tsv
POPCNT64rr doubtful monday new.tsv
NEG64r new  new.tsv
ADD64rr gone monday 
LZCNT64rr same monday new.tsv'
}

@test "a comparison with nothing in common, or no baseline, is trouble" {
    points skylake latency "$IMUL" 3 | tee in.tsv | schedcheck >old.tsv
    run -2 schedcheck -x -b old.tsv <(points skylake latency "$ADD" 1)
    contains "$output" 'no opcode and mode in common'
    run -2 schedcheck -b in.tsv in.tsv
    contains "$output" 'no column "verdict", which schedcheck adds'
    run -2 schedcheck -v changes in.tsv
    contains "$output" 'changes needs -b'
}

@test "yaml2tsv names the files when there are several, or with -H" {
    cd "$EXAMPLES"
    same "$(yaml2tsv r.yaml again.yaml | columns file | uniq | xargs)" 'r.yaml again.yaml'
    same "$(yaml2tsv -H r.yaml | columns file | uniq)" r.yaml
    same "$(yaml2tsv r.yaml | head -1 | awk '{ print $NF }')" extra
}
