#!/usr/bin/env bats
# Whole pipelines for AArch64 and RISC-V. Measured values are synthetic.
load helper
load points

# rows ARCH STATEMENT...
rows() {
    printf '%s\n' "${@:2}" | disasm -t "$1"
}

# pace ARCH CPU STATEMENT...: cycles per iteration, and what bounds them.
pace() {
    rows "$1" "${@:3}" | simulate -m "$2" | columns cycles_per_iteration bound
}

@test "markers work in each target's comment syntax" {
    same "$(disasm -t aarch64 "$CASES/marker_aarch64.s" | columns region text)" 'body add x3, x3, x4'
    for comment in '// %s' '/* %s */' '# %s'; do
        # shellcheck disable=SC2059 # the comment is the format
        same "$(rows aarch64 nop "$(printf "$comment" 'LLVM-MCA-BEGIN a')" 'mov x0, #1' \
            "$(printf "$comment" LLVM-MCA-END)" ret | columns region text)" 'a mov x0, #1'
    done
    same "$(rows riscv64 'nop # LLVM-MCA-BEGIN a' 'li a0, 1 # one' '#LLVM-MCA-END' ret |
        columns region text)" 'a li a0, 1'
}

@test "Mach-O assembly is read, with its comments and page references" {
    same "$(disasm -t aarch64 "$CASES/darwin_subsections.s" | columns text)" \
        $'add w0, w0, w0, lsl #1\nret'
    same "$(rows aarch64 '.section __TEXT,__text' 'adrp x0, _g@PAGE ; a comment' \
        'ldr x1, [x0, _g@PAGEOFF]' 'adrp x2, _h@GOTPAGE' 'ldr x2, [x2, _h@GOTPAGEOFF]' |
        columns instruction | xargs)" 'ADRP X0 s__g LDRXui X1 X0 s__g ADRP X2 s__h LDRXui X2 X2 s__h'
}

@test "-l finds a loop in assembly and in an object, whose header names the target" {
    printf '%s\n' 'f: mov x2, #0' '1: ldr x3, [x0], #8' 'add x2, x2, x3' 'subs x1, x1, #1' 'b.ne 1b' \
        ret >aarch64.s
    printf '%s\n' 'f: li a2, 0' '1: ld a3, 0(a0)' 'add a2, a2, a3' 'addi a0, a0, 8' 'bne a0, a1, 1b' \
        ret >riscv64.s
    for arch in aarch64 riscv64; do
        printf '%s\n' '.type f, %function' '.size f, . - f' >>$arch.s
        "$arch-linux-gnu-as" -o $arch.o $arch.s
        same "$(disasm -l -t $arch $arch.s | columns region line | xargs)" \
            'f:loop1 2 f:loop1 3 f:loop1 4 f:loop1 5'
        same "$(disasm -l $arch.o | columns region arch | uniq -c | xargs)" "4 f:loop1 $arch"
    done
}

@test "an object's attributes choose its RISC-V extensions, and -e overrides them" {
    printf '%s\n' '.attribute arch, "rv64i_zdinx"' 'f: fadd.d a0, a1, a2' | riscv64-linux-gnu-as -o f.o
    same "$(disasm f.o | columns text)" 'fadd.d a0, a1, a2'
    same "$(disasm -e rv64gc f.o | columns text)" 'fadd.d fa0, fa1, fa2'
}

@test "a CPU name that is only for tuning adds no extension" {
    same "$(disasm -f hex -t riscv64 -e generic-ooo,+m <<<3385c502 | columns text)" 'mul a0, a1, a2'
    run -2 disasm -f hex -t riscv64 -e generic-ooo <<<3385c502
    contains "$output" 'it would be MUL'
}

@test "a missing assembler is answered with the package to install" {
    for arch in aarch64 riscv64; do
        [[ $arch != "$HOSTTYPE" ]] || continue
        run -2 env PATH="$BUILD/bin" disasm -t $arch <<<nop
        contains "$output" "install binutils-$arch-linux-gnu"
    done
}

@test "code for one architecture and a CPU of another is an error that names both" {
    rows aarch64 'add x0, x0, x1' >rows.tsv
    for cpu in skylake sifive-p670; do
        run -2 --separate-stderr simulate -m $cpu rows.tsv
        contains "$stderr" aarch64
        contains "$stderr" $cpu
    done
}

@test "a zero register carries no dependency, and hides none" {
    for flag in -L -k; do
        same "$(disasm -t aarch64 "$CASES/zero_register.s" | simulate $flag -m cortex-a57 |
            columns cycles_per_iteration)" 5
    done
    same "$(rows aarch64 'eor xzr, xzr, x1' 'eor xzr, xzr, x2' |
        simulate -m neoverse-v2 -u unrolled | columns cycles_per_iteration | cut -c1-2)" 0.
    same "$(pace riscv64 sifive-p670 'mul zero, zero, a0')" '1 SiFiveP600IEXQ1'
}

@test "pre- and post-indexing write the base" {
    for access in 'ldr x1, [x0], #8' 'str x1, [x0, #8]!' 'ld1 {v0.4s}, [x0], x2'; do
        same "$(pace aarch64 neoverse-v2 "$access" 'eor x0, x0, x3')" '2 register-recurrence'
    done
}

@test "the new base does not wait for the data that is stored, but under -L it does" {
    rows aarch64 'ldr d0, [x0]' 'fmul d0, d0, d1' 'str d0, [x0], #8' >rows.tsv
    same "$(simulate -m neoverse-v2 rows.tsv | columns cycles_per_iteration)" 1
    same "$(simulate -L -m neoverse-v2 rows.tsv | columns cycles_per_iteration)" 10
    same "$(pace aarch64 neoverse-v2 'ld1 {v0.4s}, [x0], x2' 'eor x2, x0, x3')" '2 register-recurrence'
}

@test "on an in-order core the new base does not wait for older results" {
    rows aarch64 'ldr x1, [x0], #8' 'mul x2, x3, x4' >rows.tsv
    same "$(simulate -m cortex-a55 rows.tsv | columns cycles_per_iteration)" 2
    same "$(simulate -L -m cortex-a55 rows.tsv | columns cycles_per_iteration)" 5
}

# through_memory ARCH CPU: each line of stdin is "yes" or "no", then a loop with ";" between its
# statements; "yes" if it recurs through memory.
through_memory() {
    while read -r expected loop; do
        [[ $(pace "$1" "$2" "$loop") == *memory-recurrence ]] && found=yes || found=no
        same "$found $loop" "$expected $loop"
    done
}

@test "AArch64: a load waits for a store only if their addresses are equal" {
    through_memory aarch64 neoverse-v2 <<-'EOF'
	yes ldr x1, [x0, #8]; mul x1, x1, x1; stur x1, [x0, #8]
	no  ldr x1, [x0, #8]; mul x1, x1, x1; str x1, [x0, #16]
	no  ldr x1, [x0], #8; mul x1, x1, x1; str x1, [x2], #8
	yes ldr d0, [x0], #8; fadd d0, d0, d1; str d0, [x0]
	yes ldr s0, [x0]; fadd s0, s0, s1; str s0, [x0, #4]!
	no  ldr s0, [x0, #8]; fadd s0, s0, s1; str s0, [x0, #4]!
	yes ldrsh w1, [x0, w2, sxtw #1]; mul w1, w1, w1; add w2, w2, #1; strh w1, [x0, w2, sxtw #1]
	no  ldrsh w1, [x0, w2, sxtw #1]; mul w1, w1, w1; strh w1, [x0, w2, sxtw #1]; add w2, w2, #1
	yes ldr x1, [x0, x2, lsl #3]; mul x1, x1, x1; lsl x3, x2, #3; add x3, x0, x3; str x1, [x3]
	yes ldr x1, [sp, #24]; mul x1, x1, x1; stp x2, x1, [sp, #16]
	yes stp x1, x2, [sp, #-16]!; ldp x1, x2, [sp], #16
	yes ld1 {v0.4s}, [x0], #16; fadd v0.4s, v0.4s, v1.4s; str q0, [x0]
	no  ld1 {v0.4s, v1.4s}, [x0], #32; fadd v0.4s, v0.4s, v1.4s; stur q0, [x0, #-16]
	yes ld1w z0.s, p0/z, [x0, #1, mul vl]; fadd z0.s, z0.s, z1.s; st1w z0.s, p0, [x0, #1, mul vl]
	no  ld1w z0.s, p0/z, [x0, x1, lsl #2]; fadd z0.s, z0.s, z1.s; st1w z0.s, p0, [x0, x1, lsl #2]; incw x1
	yes adrp x0, g; ldr x1, [x0, :lo12:g]; mul x1, x1, x1; adrp x2, g; add x2, x2, :lo12:g; str x1, [x2]
	no  adrp x0, g; ldr x1, [x0, :lo12:g]; mul x1, x1, x1; str x1, [x0, :lo12:g+8]
	EOF
}

@test "RISC-V: a load waits for a store only if their addresses are equal" {
    through_memory riscv64 sifive-p670 <<-'EOF'
	yes ld a1, 8(sp); mul a1, a1, a1; sd a1, 8(sp)
	no  ld a1, 8(sp); mul a1, a1, a1; sd a1, 16(sp)
	yes fld fa0, -8(a0); fadd.d fa0, fa0, fa1; fsd fa0, 0(a0); addi a0, a0, 8
	no  fld fa0, 0(a0); fadd.d fa0, fa0, fa1; fsd fa0, 0(a0); addi a0, a0, 8
	no  lw a1, 0(a0); mul a1, a1, a1; sw a1, 0(a2); addi a0, a0, 4; addi a2, a2, 4
	yes sh2add a3, a2, a0; lw a1, 0(a3); mul a1, a1, a1; sw a1, 4(a3); addiw a2, a2, 1
	yes lui a0, %hi(g); ld a1, %lo(g)(a0); mul a1, a1, a1; lui a2, %hi(g); sd a1, %lo(g)(a2)
	no  1: auipc a0, 1; ld a1, 0(a0); mul a1, a1, a1; auipc a2, 1; sd a1, 0(a2); j 1b
	yes vsetivli zero, 4, e32, m1, ta, ma; vle32.v v1, (a0); vadd.vv v1, v1, v2; vse32.v v1, (a0)
	EOF
}

@test "every name in the two shipped patches matches an opcode" {
    rows aarch64 'add x0, x0, x1' | simulate -L -m neoverse-v2 -p "$ROOT/contrib/models/patches/aarch64.tsv"
    rows riscv64 'add a0, a0, a1' | simulate -L -m sifive-p670 -p "$ROOT/contrib/models/patches/riscv64.tsv"
}

@test "vector costs follow vsetvli and the comments" {
    same "$(rows riscv64 'vsetvli t0, a0, e32, m1, ta, ma' 'vadd.vv v8, v8, v8' \
        'vsetvli t0, a0, e32, m4, ta, ma' 'vadd.vv v8, v8, v8' '# LLVM-MCA-RISCV-LMUL M2' \
        'vadd.vv v8, v8, v8' 'vfdiv.vv v8, v8, v8' '# LLVM-MCA-RISCV-SEW E16' 'vfdiv.vv v8, v8, v8' |
        simulate -m sifive-x280 -v info 2>/dev/null | columns opcode rthroughput | grep -v VSET | xargs)" \
        'VADD_VV 2 VADD_VV 8 VADD_VV 4 VFDIV_VV 224 VFDIV_VV 240'
}

@test "bounds and the critical chain explain in-order and out-of-order cores" {
    rows aarch64 'ldrb w3, [x0], #1' 'eor x2, x2, x3' 'mul x2, x2, x4' >aarch64.tsv
    rows riscv64 'lbu a3, 0(a0)' 'xor a2, a2, a3' 'mul a2, a2, a4' >riscv64.tsv
    for pair in aarch64:{neoverse-v2,cortex-a55} riscv64:{sifive-p670,spacemit-x60}; do
        same "$(simulate -m "${pair#*:}" -v critical "${pair%:*}.tsv" | columns index | tail -2 | xargs)" \
            '1 2'
        contains "$(simulate -m "${pair#*:}" -v bounds "${pair%:*}.tsv")" register-recurrence
    done
}

@test "a finding becomes a patch that schedcheck and simulate obey" {
    while read -r arch cpu instruction; do
        IFS='|' read -r instruction text <<<"$instruction"
        points "$cpu" latency "$instruction" 7 "$instruction" 7 "$instruction" 7 >points.tsv
        run -1 schedcheck -x points.tsv
        cluster points.tsv | schedcheck -v patch >fix.tsv
        schedcheck -x -p fix.tsv points.tsv
        same "$(rows "$arch" "$text" | simulate -m "$cpu" -p fix.tsv | columns cycles_per_iteration)" 7
    done <<-EOF
	aarch64 neoverse-v2 FMULDrr D0 D0 D1|fmul d0, d0, d1
	riscv64 sifive-p670 MUL X10 X10 X5|mul a0, a0, t0
	EOF
}

@test "llvm-exegesis's vector pseudo-instructions are judged, with a length of either kind" {
    same "$(points sifive-p670 latency 'PseudoVADD_VV_M2 V2M2 V2M2 V4M2 V2M2 i_0xffffffffffffffff i_0x3 i_0x0' 2 \
        'PseudoVADD_VV_M2 V2M2 V2M2 V4M2 V2M2 X5 i_0x3 i_0x0' 9 | schedcheck | columns verdict | xargs)" \
        'ok mismatch'
}

@test "the llvm-mca wrapper takes both triples" {
    run -0 "$ROOT/contrib/compat/llvm-mca" -mtriple=aarch64 -mcpu=cortex-a55 <<<'mul x0, x0, x1'
    contains "$output" 'Total Cycles:      302'
    run -0 "$ROOT/contrib/compat/llvm-mca" -mtriple=riscv64 -mcpu=generic-ooo -mattr=+rva23u64 \
        <<<'mul a0, a0, a1'
    contains "$output" 'Total Cycles:      403'
}
