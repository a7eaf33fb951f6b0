#!/usr/bin/env bats
# What the summary says beside the cycles: work, assumptions, plain words, and the listing.
# shellcheck disable=SC2016,SC2034 # $ marks an immediate, and TARGET is for effects.bash
load helper
load effects
load simulate

# work CPU CODE [FLAG...]
work() {
    view summary "$@" | columns bytes_per_iteration flops_per_iteration
}

assumed() {
    view summary "$@" | columns assumes
}

DOT='vmovsd (%rdi,%rax,8), %xmm1; vmulsd (%rsi,%rax,8), %xmm1, %xmm1; vaddsd %xmm1, %xmm0, %xmm0; inc %rax; jne 1b'

@test "bytes are how far the fastest stream advances, in either direction" {
    same "$(work skylake "$DOT")" '8 2'
    same "$(work skylake "$DOT" -L)" '8 2'
    same "$(work skylake 'movzbl (%rdi,%rax), %ecx; mov %ecx, (%rsi,%rax,4); dec %rax; jne 1b')" '4 '
    same "$(work skylake 'add (%rbx), %rbp; call f; add $8, %rbx; jne 1b')" '8 '
    same "$(work skylake 'addss (%rdi), %xmm0; add %rdx, %rdi; jne 1b')" ' 1'
    same "$(work skylake 'mov (%rdi), %rdi; test %rdi, %rdi; jne 1b')" ' '
    same "$(view summary skylake "$DOT" | columns bytes_accessed lanes)" '16 1'
    same "$(view summary skylake 'vpaddw %ymm0, %ymm0, %ymm0' | columns lanes)" 16
}

@test "flops count each element, and a multiply-add twice" {
    while read -r flops text; do
        same "$text:$(work icelake-server "$text")" "$text: ${flops#0}"
    done <<'END'
1 sqrtsd %xmm0, %xmm1
4 addps %xmm0, %xmm1
4 vdivpd %ymm0, %ymm1, %ymm2
4 vmulps %xmm16, %xmm1, %xmm2
2 vfnmadd213ss %xmm0, %xmm1, %xmm2
16 vfmadd231ps (%rdi), %ymm1, %ymm2
16 vfmsub132pd (%rdi){1to8}, %zmm1, %zmm2{%k1}
1 fmulp
0 vpaddd %ymm0, %ymm1, %ymm2
0 vmaxps %ymm0, %ymm1, %ymm2
END
}

@test "work is counted on AArch64 and RISC-V, with scalable vectors at the model's length" {
    TARGET=aarch64
    same "$(work neoverse-n1 'ldp q0, q1, [x0], #32; fmla v2.4s, v0.4s, v1.4s; fadd d3, d3, d4; b.ne 1b')" '32 9'
    sve='.arch armv8-a+sve; ld1w z0.s, p0/z, [x0, x1, lsl 2]; fadd z1.s, z1.s, z0.s; incw x1; b.ne 1b'
    same "$(work neoverse-v2 "$sve")" '16 4'
    same "$(work neoverse-v2 "$sve" -p <(rows 'processor;;vector_bits;512'))" '64 16'
    TARGET=riscv64
    same "$(work sifive-p670 'fld fa0, 0(a0); fmadd.d fa1, fa0, fa0, fa1; addi a0, a0, 8; bne a0, a1, 1b')" '8 2'
    same "$(work sifive-p670 'vsetvli t0, a2, e32, m2, ta, ma; vle32.v v2, (a0); vfmacc.vv v4, v2, v2; sh2add a0, t0, a0; sub a2, a2, t0; bnez a2, 1b')" '32 16'
}

@test "assumes names calls, inner branches, borrowed models, placeholders and unrolled code" {
    empty "$(assumed skylake "$DOT")"
    same "$(assumed skylake 'call f; jne 1b')" call
    same "$(assumed skylake 'call f; jne 1b' -L)" 'call call-latency'
    same "$(assumed skylake 'je 2f; inc %rax; 2: jne 1b')" branches
    same "$(assumed ivybridge 'nop; jne 1b')" borrowed-model
    same "$(assumed skylake 'rdpmc; rdmsr; jne 1b')" placeholder
    same "$(assumed znver3 'vpgatherdd %ymm2, (%rdi,%ymm1,4), %ymm0; jne 1b' -L)" placeholder
    same "$(assumed skylake "$DOT" -u unrolled)" unrolled
    same "$(assumed haswell 'vpaddd %zmm0, %zmm0, %zmm0; jne 1b' -k)" skipped
}

@test "what earlier tools said of a region is passed on, and assumptions are merged" {
    printf '%s\n' 'region;instruction;function;source;share;measured;assumes;weight' \
        'r;CALL64r RAX;f();a.c:7;12.5;3.1;path call;0.25' | tr ';' '\t' | simulate -m ivybridge -u loop >out
    same "$(columns function source share measured assumes weight <out)" \
        'f() a.c:7 12.5 3.1 path call borrowed-model 0.25'
}

@test "a region's line is in its own function, not in one that it calls" {
    printf '%s\n' 'region;instruction;function;source' 'r;NOOP;f;' 'r;NOOP;g;g.c:1' 'r;NOOP;f;f.c:2' |
        tr ';' '\t' | simulate -m skylake >out
    same "$(columns function source <out)" 'f f.c:2'
}

@test "an instruction that the CPU lacks is an error, but not with -L or for a generic name" {
    contains "$(view summary haswell 'vpaddd %zmm0, %zmm0, %zmm0' | columns error)" 'haswell lacks avx512f'
    same "$(cycles haswell 'vpaddd %zmm0, %zmm0, %zmm0' -L)" 1
    same "$(cycles x86-64 'vpaddd %zmm0, %zmm0, %zmm0')" 1
}

@test "a row with the wrong number of fields spoils its region, and no other" {
    printf '%s\n' 9090 909090 9090 | disasm -f hex -t x86_64 >whole
    for line in 4 5 6; do
        for damage in 's/\t[^\t]*$//' 's/$/\tx/'; do
            run -2 --separate-stderr simulate -m skylake <(sed "$line$damage" whole)
            same "$(columns region error <<<"$output" | xargs)" '1 2 a row of the region cannot be read 3'
        done
    done
}

@test "a stream that is cut off in a row is an error, and one that lacks its last rows is partial" {
    code nop 'imul %rax, %rax' nop >whole
    run -0 --separate-stderr simulate -m skylake <(head -n -1 whole)
    same "$(columns instructions assumes <<<"$output")" '200 partial'
    contains "${stderr:?}" 'may be cut off'
    run -2 --separate-stderr simulate -m skylake <(head -c -30 whole)
    contains "$(columns error <<<"$output")" 'cut off'
    run -0 simulate -m skylake <(grep -v imul whole)
    same "$(columns instructions assumes <<<"$output")" '200 '
}

@test "a port is named by what it does, and labelled as in p01" {
    loads=$(repeated 8 'vmovaps (%rdi), %ymm0')
    contains "$(view bounds znver4 "$loads" | columns description)" 'the two vector load ports (FP45)'
    same "$(view summary skylake "$(repeated 4 'imul $3, %rax, %rbx')" | columns bound_text)" \
        'the integer multiply port (p1)'
    same "$(view info alderlake 'add %rax, %rbx; nop' | columns ports fusion | xargs)" 'p0156B eliminated'
    contains "$(view resources skylake nop | columns description)" 'one of the two load ports (p2)'
}

@test "blame adds up to the limit, and only a chain that binds is marked" {
    same "$(view listing skylake "$DOT" | columns blame chain | xargs)" '0 0 0 0 4 1 0 0 0 0'
    same "$(view critical skylake "$DOT" | columns binding chain_cycles)" '1 4'
    code='imul $3, %rax, %rbx; imul $3, %rax, %rcx; dec %rdx; jne 1b'
    same "$(view listing skylake "$code" | columns blame chain | xargs)" '1 0 1 0 0 0 0 0'
    same "$(view critical skylake "$code" | columns binding chain_cycles)" '0 1'
}

@test "the default table is one table, which holds the listing and the advice" {
    view summary skylake "$DOT" >table
    for name in listing advice; do
        same "$(printf %b "$(columns $name <table)")" "$(view $name skylake "$DOT" | cut -f 3-)"
    done
    same "$(wc -l <table)" 2
    same "$(view summary skylake "$DOT" -o details=0 | columns cycles_per_iteration listing advice)" '4  '
}

@test "bounds and pressure agree on a port, and a pace above the limit is explained" {
    code="$(repeated 4 'pshufb %xmm0, %xmm1; movaps %xmm0, %xmm1; pmullw %xmm2, %xmm3'); jne 1b"
    same "$(view bounds skylake "$code" | columns limit busy | grep '^SKLPort5 ')" \
        "$(view pressure skylake "$code" | columns resource cycles | grep -m 1 '^SKLPort5 ')"
    view summary skylake 'divsd (%rdi), %xmm0; movapd %xmm1, %xmm0; jne 1b' -p <(rows 'processor;;reorder_buffer;4') >out
    contains "$(columns excess <out)" 'queues fill'
    columns cycles_per_iteration bound_cycles <out | awk '{ exit !($1 > 2 * $2) }'
    empty "$(view summary skylake "$DOT" | columns excess)"
}

@test "a wait in the timeline names its producer or its port, and a cut timeline says so" {
    view timeline skylake 'imul %rax, %rax; imul $3, %rbx, %rcx; imul $3, %rbx, %rdx' -i 2 >out
    same "$(columns iteration index producer producer_iteration port cut <out | sed -n 3,4p | xargs)" \
        '0 2 p1 0 1 0 0 0 0'
    same "$(view timeline skylake 'imul %rax, %rax' -o timeline-cycles=9 | columns cut | sort -u)" 1
}

@test "a whole call is limited by its longest chain, and its listing has each instruction once" {
    code 'addsd %xmm1, %xmm0' 'xor %eax, %eax' | awk -F'\t' -v OFS='\t' '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print; next }
        { $at["repeat"] = "once"; $at["length"] = ""; rows[NR % 2] = $0 }
        END { for (i = 0; i < 100; i++) { $0 = rows[i % 2]; $at["index"] = i; print } }' >call
    simulate -m skylake call >out
    same "$(columns iterations bound bound_cycles <out)" '1 register-recurrence 196'
    same "$(columns cycles_per_iteration <out)" "$(columns total_cycles <out)"
    same "$(simulate -m skylake -v listing call | columns executions blame | xargs)" '50 196 50 0'
}
