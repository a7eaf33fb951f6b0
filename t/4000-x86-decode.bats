#!/usr/bin/env bats
# The x86-64 decoder by itself, through t/prop/x86-decode.c.
load helper

# field N INPUT [intel]: 1 is the bytes taken, 2 the notation, 3 the text, 4 the prefixes, 5 the flow.
field() {
    x86-decode "${@:3}" <<<"$2" | cut -f"$1"
}

notation() { field 2 "$@"; }
text() { field 3 "$@"; }

# damage TABLE SED_SCRIPT: points UOPKIT_MODELS at a copy of the tables with that one edited.
damage() {
    mkdir -p models/x86_64
    ln -sf "$ROOT"/contrib/models/x86_64/{encodings,texts,lists}.tsv models/x86_64
    sed -i "$2" "models/x86_64/$1.tsv"
    export UOPKIT_MODELS=$PWD/models
}

# refuses HEX MESSAGE
refuses() {
    run -2 x86-decode <<<"$1"
    contains "$output" "$2"
}

@test "legacy, REX2, 3DNow, VEX, XOP and EVEX encodings give LLVM's opcode, operands and text" {
    tail -n +2 "$DATA/x86-instructions.tsv" >expected
    same "$(cut -f1 expected | x86-decode | cut -f1-3)" "$(cat expected)"
}

@test "an instruction ends where its operands do" {
    same "$(field 1 4283448e08fe9090)" 4283448e08fe
    same "$(field 1 0f0f48089ec3)" 0f0f48089e
}

@test "a prefix is part of its instruction" {
    same "$(field 2-4 f0480fc103)" $'XADD64rm RAX RAX RBX i_0x1 %noreg i_0x0 %noreg\tlock xaddq %rax, (%rbx)\tlock'
    same "$(field 3,4 f348ab)" $'rep stosq %rax, %es:(%rdi)\trep'
    same "$(field 3,4 f2ae)" $'repne scasb %es:(%rdi), %al\trepne'
    same "$(text 66662e0f1f840000000000)" 'nopw %cs:(%rax,%rax)'
}

@test "F2 and F3 are no prefix where they select the opcode or elide a lock" {
    same "$(field 3,4 f390)" $'pause\t'
    same "$(field 3,4 f30fbcc1)" $'tzcntl %ecx, %eax\t'
    same "$(field 3,4 f2f0ff00)" $'xacquire lock incl (%rax)\tlock'
    same "$(field 3,4 f38900)" $'xrelease movl %eax, (%rax)\t'
}

@test "prefixes count in any order, but REX only when it comes last" {
    same "$(text 64f048ff00)" 'lock incq %fs:(%rax)'
    same "$(text f06448ff00)" 'lock incq %fs:(%rax)'
    same "$(text 4866ff00)" 'incw (%rax)'
    same "$(text 65f38900)" 'xrelease movl %eax, %gs:(%rax)'
}

@test "addr32 is written only where nothing else shows it" {
    same "$(text 67e800000000)" 'addr32 callq 0x6'
    same "$(text 67a4)" 'movsb (%esi), %es:(%edi)'
    same "$(text 67e300)" 'jecxz 0x3'
    same "$(text 6762f4fd0ef7ec)" '{nf} addr32 imulq %rsp'
}

@test "a needless SIB byte shows as the index RIZ" {
    same "$(text 8b0420)" 'movl (%rax,%riz), %eax'
    same "$(text 8b0424)" 'movl (%rsp), %eax'
}

@test "a branch has its offset as operand and its target as text" {
    same "$(field 2,3,5 7510)" $'JCC_1 i_0x10 i_0x5\tjne 0x12\tbranch'
    same "$(field 2,3,5 e9fbffffff)" $'JMP_4 i_0xfffffffffffffffb\tjmp 0x0\tjump'
}

@test "each instruction says where control goes" {
    same "$(field 5 $'01c0\n90\ne2fe\nffe0\nffd0\nc3\n0f0b' | xargs)" \
        'next nop branch jump call return trap'
}

@test "a relocation makes a symbol of the operand whose bytes it covers, and of no other" {
    store=c7050000000007000000
    same "$(notation "$store 2 total -8")" 'MOV32mi RIP i_0x1 %noreg s_total %noreg i_0x7'
    same "$(notation "$store 6 table 0")" 'MOV32mi RIP i_0x1 %noreg i_0x0 %noreg s_table'
    same "$(notation "$store 12 later 0")" "$(notation $store)"
}

@test "a symbol's offset is the one that the programmer wrote" {
    same "$(text 'ff0500000000 2 total -4')" 'incl total(%rip)'
    same "$(text 'ff0500000000 2 total 12')" 'incl total+16(%rip)'
    same "$(text 'ff048500000000 3 table -4')" 'incl table-4(,%rax,4)'
    same "$(text 'e800000000 1 puts -4')" 'callq puts'
}

@test "Intel syntax is there for the asking" {
    same "$(text 4283448e08fe intel)" 'add dword ptr [rsi + 4*r9 + 8], -2'
    same "$(text 6466890c2510000000 intel)" 'mov word ptr fs:[16], cx'
    same "$(text 62f1f5585840fe intel)" 'vaddpd zmm0, zmm1, qword ptr [rax - 16]{1to8}'
    same "$(text 'ff0500000000 2 total -4' intel)" 'inc dword ptr [rip + total]'
}

@test "what is no instruction is refused" {
    # No such opcode; cut short; 16 bytes; no seventh segment register; an unused vvvv that is
    # set; a gather without a SIB byte; LEA of a register.
    for bytes in 06 4801 66666666666666666666666666666690 8cf0 c5f077 c4e26d9000 8dc0; do
        same "$(notation $bytes)" invalid
    done
}

@test "the decoder keeps its laws on random encodings" {
    run -0 x86-random 1 300000
    ((output > 4000))
    run -0 x86-random 2 300000 intel
    ((output > 4000))
}

@test "a damaged row of encodings is reported with its line" {
    line=$(grep -n '^legacy.0.c3.*00000.RET64' "$ROOT/contrib/models/x86_64/encodings.tsv" | cut -d: -f1)
    damage encodings '/^legacy.0.c3.*00000.RET64/s/$/moon/'
    refuses c3 "encodings.tsv:$line: unknown kind of operand 'moon'"
    damage encodings '/^legacy.0.c3.*00000.RET64/s/$/mem mem mem mem/'
    refuses c3 "encodings.tsv:$line: too many operands"
    damage encodings '/^legacy.0.c3.*00000.RET64/s/return/back/'
    refuses c3 "encodings.tsv:$line: unknown flow 'back'"
    damage encodings '/^legacy.0.c3.*00000.RET64/s/\t0/\tz/'
    refuses c3 "encodings.tsv:$line: a mask and a value in hex must follow the key"
}

@test "a damaged list or template is reported" {
    damage lists '/^EAX.16\t/d'
    refuses 01c0 "lists.tsv: no list is called 'EAX/16'"
    damage lists '/^segment/s/|gs//'
    refuses 01c0 "the list 'segment' must have 6 registers"
    damage texts '/^ADD32rr\t/s/<2>/<9>/'
    refuses 01c0 'texts.tsv: no template fits ADD32rr'
    damage texts '/^ADD32rr\t/{p;p;p}'
    refuses 01c0 'too many templates for ADD32rr'
}
