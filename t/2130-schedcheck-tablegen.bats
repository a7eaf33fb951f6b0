#!/usr/bin/env bats
# The proposal as edits to LLVM's .td files. t/llvm builds it with llvm-tblgen.

load helper
load points

proposal() {
    yaml2tsv "$CASES/findings/$1.yaml" | cluster | schedcheck -q -v tablegen
}

# convert CPU ROW...: the text for a patch whose fields are separated by commas.
convert() {
    printf '%s\n' kind,name,field,value "${@:2}" | tr , '\t' >patch.tsv
    schedcheck -m "$1" -p patch.tsv -v tablegen /dev/null
}

pasted() {
    grep -v '^//' | tr -s ' \n' ' '
}

@test "where a class moves, its SchedWrite is edited, with the resources that it names" {
    proposal aes >out
    contains "$(cat out)" ' WriteFMA: [Zn4FPFMul01], 4, [2], 1 -> [Zn4FPFMul01], 4, [1], 1'
    empty "$(grep -e AES -e InstRW out)"
}

@test "an opcode that the model overrides gets no second InstRW" {
    proposal overlap >out
    contains "$(cat out)" 'X86ScheduleZnver4.td:'
    contains "$(grep RCL32ri out)" '// X86ScheduleZnver4.td:'
    same "$(pasted <out | grep -c InstRW)" 0
}

@test "opcodes that end up alike share a definition, and keep their reads" {
    convert znver4 'opcode,VANDPSYrm VORPSYrm,latency,15' 'opcode,VANDPSYrr,uops,2' | pasted >text
    contains "$(cat text)" 'let SchedModel = Znver4Model in {'
    contains "$(cat text)" ', ReadAfterVecYLd], (instrs VANDPSYrm, VORPSYrm)>;'
    same "$(grep -o SchedWriteRes text | wc -l)" 2
}

@test "read advances and the latencies of several results are written out" {
    convert znver4 'opcode,VFMADD231PSr,advances,1=2' 'opcode,ADC64rr,latencies,2 1' | pasted >text
    contains "$(cat text)" 'def Znver4ReadLate_2c : SchedReadAdvance<2>;'
    contains "$(cat text)" ', ReadDefault, Znver4ReadLate_2c], (instrs VFMADD231PSr)>;'
    contains "$(cat text)" '[Znver4Write_2c_1u_4ALU0123, Znver4Write_1c_0u], (instrs ADC64rr)>;'
}

@test "a write that most opcodes leave moves, and the others are pinned" {
    points skylake latency 'POPCNT32rr_NF EAX EAX' 3 'POPCNT32rr EAX EAX' 1 'POPCNT64rr RAX RAX' 1 \
        'POPCNT64rr_NF RAX RAX' 1 | schedcheck -v tablegen >out
    contains "$(cat out)" 'WritePOPCNT: [SKLPort1], 3, [1], 1 -> [SKLPort1], 1, [1], 1'
    contains "$(pasted <out)" 'InstRW<[SkylakeClientWrite_3c_1u_1Port1], (instrs POPCNT32rr_NF)>;'
}

@test "a variant is never overridden, and a shared write never edited" {
    convert znver4 'opcode,XOR32rr,latency,2' >out
    contains "$(grep -A 1 'these variants' out)" 'WriteALU -> [Znver4Write_2c_1u_1ALU0123] for XOR32rr'
    convert neoverse-v2 'opcode,FSQRTDr,latency,30' >out
    same "$(grep -c 'EDIT these writes' out) $(grep -c 'Write_30c' out)" '0 2'
}

@test "a new resource is defined before the writes that use it" {
    contains "$(convert skylake 'resource,Extra,add,2' 'opcode,POPCNT64rr,resources,Extra' | pasted)" \
        'def Extra : ProcResource<2> { let BufferSize = -1; } def SkylakeClientWrite_3c_1u_1Extra'
}

@test "a CPU that borrows its model is warned of" {
    run -0 --separate-stderr convert znver5 'opcode,POPCNT64rr,latency,2'
    contains "$output" 'WARNING: it only borrows the model of znver4'
    # shellcheck disable=SC2154 # set by run
    contains "$stderr" 'znver5 only borrows the model of znver4'
}

@test "without the table of records, only what cannot overlap is pasted" {
    cp -rs "$ROOT/contrib/models" models
    rm models/x86_64/znver4/tablegen.tsv
    UOPKIT_MODELS=models convert znver4 'opcode,RCL32ri POPCNT64rr,latency,9' >out
    contains "$(grep -A 1 CHECK out)" RCL32ri
    same "$(pasted <out | grep -o 'instrs [^)]*')" 'instrs POPCNT64rr'
}

@test "a patch needs -p, and without points -m" {
    convert skylake 'opcode,POPCNT64rr,latency,2' >out
    run -2 schedcheck -v tablegen patch.tsv
    contains "$output" 'give it with -p'
    run -2 schedcheck -p patch.tsv -v tablegen /dev/null
    contains "$output" '-m must say'
}

@test "a probe of the structure that matches changes nothing in the text" {
    printf '%s\t%s\t%s\t%s\t%s\t%s\n' mode cpu instructions probe amount value \
        latency skylake 'IMUL64rr RAX RAX RAX' '' '' 5 structure skylake '' chase 4096 5 >in.tsv
    same "$(schedcheck in.tsv | columns verdict | xargs)" 'mismatch ok'
    run -0 schedcheck -q -v tablegen in.tsv
    contains "$output" IMUL64rr
    same "$output" "$(head -n 2 in.tsv | schedcheck -q -v tablegen)"
}
