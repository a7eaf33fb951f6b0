#!/usr/bin/env bats
# snippets: which benchmarks it writes, and that they are what they say.
# shellcheck disable=SC2016 # Miller's fields and assembly in single quotes
load helper
load measure

# code CPU KIND OPCODE: "pair: assembly" for each snippet.
code() {
    snippets -m "$1" -k "$2" "$3" | disasm | mlr --itsv --onidx put -q 'print $info . ": " . $asm'
}

@test "points have yaml2tsv's columns and no value" {
    snippets -m skylake ADD64rr >points.tsv
    same "$(head -n 1 points.tsv | cut -f 1-17)" "$(yaml2tsv "$EXAMPLES/r.yaml" | sed -n 1p | cut -f 1-17)"
    same "$(columns mode cpu opcode value <points.tsv | uniq)" $'latency skylake ADD64rr \ninverse_throughput skylake ADD64rr '
    same "$(snippets -m skylake -k inverse_throughput ADD64rr | columns mode copies)" 'inverse_throughput 12'
}

@test "each pair of source and result has a chain of its own" {
    same "$(code skylake latency ADC64rr)" 'op1 -> op0: adcq %rcx, %rax; testl %ebp, %ebp
op1 -> EFLAGS: adcq %rcx, %rax; sete %dl; xorq %rdx, %rax; xorq %rdx, %rax
op2 -> op0: adcq %rcx, %rax; testl %ebp, %ebp; adcq %rax, %rcx; testl %ebp, %ebp
op2 -> EFLAGS: adcq %rax, %rcx; sete %dl; xorq %rdx, %rax; xorq %rdx, %rax
EFLAGS -> op0: adcq %rcx, %rax; testq %rax, %rax
EFLAGS -> EFLAGS: adcq %rax, %rcx
op1 op2 -> op0 (same-register): adcq %rax, %rax; testl %ebp, %ebp'
}

@test "addresses, masks and merged destinations are sources" {
    same "$(snippets -m znver4 -k latency VADDPSZrmk | columns from to case helper_latency helpers)" 'op1 op0  0 
op2 op0   VMOVPQIto64rr KMOVWkr
op3 op0  0 
op4 op0 address  VMOVPQIto64rr XOR64rr XOR64rr'
    contains "$(code znver4 latency VADDPSZrrkz)" 'op0 -> op0 (destination): vaddps %zmm1, %zmm0, %zmm2 {%k1} {z}'
    contains "$(code skylake latency ADD32mi8)" 'memory -> memory: addl $3, (%rdi)'
}

@test "the model finds no chain in a throughput, and the named one in a latency" {
    snippets -m skylake IMUL64rr MUL64r POPCNT64rr | simulate -m skylake >predicted.tsv
    same "$(mlr --tsv filter '$opcode != "MUL64r" && $to != "EFLAGS"' predicted.tsv | columns predicted | xargs)" '3 3 3 1 3 3 1'
    same "$(mlr --tsv filter '$opcode == "MUL64r" && $from == ""' predicted.tsv | columns breakers)" MOV32ri
}

@test "an index, other data and a move to itself get snippets of their own" {
    contains "$(code skylake latency LEA64r)" 'op3 -> op0 (indexed): leaq 8(%rdx, %rcx, 4), %rax; xorq %rax, %rcx'
    contains "$(code skylake inverse_throughput MOV64mr)" 'indexed: movq %rax, (%rdi, %rcx, 4); movq %rax, 0x10(%rdi, %rcx, 4)'
    contains "$(code skylake inverse_throughput IDIV16r)" 'hard: idivw %cx; movabsq $0x7fff, %rax'
    same "$(snippets -m skylake -k inverse_throughput SQRTPDr | columns case snippet | grep -o '^easy\|48b8.\{16\}' | xargs)" \
        '48b8ffffffffffffef3f easy 48b8000000000000f03f'
    contains "$(code skylake latency MOVZX32rr8)" '(same-register): movzbl %al, %eax'
}

@test "snippets whose time depends on data say so" {
    same "$(snippets -m skylake DIV64r SQRTPDr RSQRTPSr IMUL64rr | columns opcode depends_on_data | uniq | xargs)" \
        'DIV64r 1 IMUL64rr RSQRTPSr SQRTPDr 1'
}

@test "patterns match opcodes and mnemonics in any case" {
    for pattern in 'BSWAP*' bswap 'bswap[lq]'; do
        same "$(snippets -m skylake "$pattern" | columns opcode | uniq | grep -v 16 | xargs)" 'BSWAP32r BSWAP64r'
    done
}

@test "a mnemonic of several opcodes is suggested once" {
    run -2 --separate-stderr snippets -m znver3 addd
    contains "$stderr" 'did you mean'
    empty "$(grep -ow 'add[a-z]*' <<<"$stderr" | sort | uniq -d)"
}

@test "a pattern that selects nothing says why, and the others are kept" {
    run -2 --separate-stderr snippets -m haswell VADDPSZrr imull64 JMP_1 NEG64r
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" 'VADDPSZrr needs avx512f, which haswell lacks'
    contains "$stderr" 'no opcode or mnemonic with snippets matches imull64 (did you mean'
    contains "$stderr" 'JMP_1 has no snippets'
    same "$(columns opcode <<<"$output" | uniq)" NEG64r
    run -2 snippets -m sifive-p670
    contains "$output" 'only for x86_64 and aarch64'
    run -2 snippets -k latency,ports
    contains "$output" '-k takes latency, inverse_throughput, structure or uops, not "ports"'
}

@test "a whole CPU's opcodes get snippets" {
    (($(snippets -m znver4 -k inverse_throughput | wc -l) > 13332))
    (($(snippets -m neoverse-v2 -k inverse_throughput | wc -l) > 4500))
}

@test "vector opcodes that LLVM takes to have side effects get snippets, if the CPU has them" {
    same "$(snippets -m znver4 VPEXPANDDZrr VCOMPRESSPSZrr | columns opcode | sort -u | xargs)" \
        'VCOMPRESSPSZrr VPEXPANDDZrr'
    run -2 snippets -m znver4 VMAXCSHZrr
    contains "$output" 'needs avx512fp16'
}

@test "AArch64's snippets cross flags and register files" {
    same "$(code neoverse-v2 latency FCMPDrr | head -n 1)" 'op0 -> NZCV: fcmp d0, d1; cset x1, eq; fmov d0, x1'
    contains "$(code neoverse-v2 latency FMLAv4f32)" 'op3 -> op0: fmla v0.4s, v2.4s, v1.4s; fmla v1.4s, v2.4s, v0.4s'
}

@test "SVE's vectors are set up in full, and none is a base address" {
    # fmov z0.s, #1.0625, and the same for v0.4s
    contains "$(snippets -m neoverse-v2 -k inverse_throughput FADD_ZZZ_S | columns snippet)" 20ceb925
    contains "$(snippets -m neoverse-v2 -k inverse_throughput FADDv4f32 | columns snippet)" 20f6034f
    same "$(snippets -m neoverse-v2 -k inverse_throughput GLD1D GLD1D_IMM 2>err | columns opcode)" GLD1D
    contains "$(cat err)" 'has no snippets'
}

@test "x86-64's snippets run, and go on to schedcheck" {
    [[ $(uname -m) == x86_64 ]] || skip 'the code is for x86-64'
    snippets -m x86-64 IDIV16r IDIV32m IDIV64r IDIV8m DIV64r PUSH64r MOVSB BTS64mr ADD_F32m ST_FP64m MMX_PADDBrr CVTSD2SIrm_Int >points.tsv
    measure -w 0 points.tsv >timed.tsv
    outcomes id value error <timed.tsv | all_ran "$(($(wc -l <points.tsv) - 1))"
    same "$(mlr --tsv put '$value = 1; $measurements = $mode . "=1"; $error = ""' timed.tsv | cluster | schedcheck -m znver3 | wc -l)" "$(wc -l <points.tsv)"
}
