#!/usr/bin/env bats
# The AArch64 and RISC-V decoders, through t/prop/fixed-decode.c.
load helper

# decoded 'ARCH [ISA]' COLUMNS LINE...
decoded() {
    # shellcheck disable=SC2086 # both are lists of words
    printf '%s\n' "${@:3}" | fixed-decode $1 | columns $2
}

# damaged FILE SED-SCRIPT: makes the decoder read a changed copy of one RISC-V table.
damaged() {
    mkdir -p models
    cp -r "$ROOT/contrib/models/riscv64" models
    sed -i "$2" "models/riscv64/$1.tsv"
    export UOPKIT_MODELS=models
}

@test "instructions get LLVM's opcode, operands and text, aliases included" {
    for arch in aarch64 riscv64; do
        columns bytes <"$DATA/$arch-instructions.tsv" | fixed-decode $arch | cut -f1-3 >ours.tsv
        diff "$DATA/$arch-instructions.tsv" ours.tsv
    done
}

@test "a 64-bit vector immediate goes to a D register, as in LLVM's assembler" {
    same "$(decoded aarch64 instruction 0c04000f)" 'MOVIv2i32 D12 i_0x0 i_0x0'
}

@test "random words keep the decoders' laws" {
    fixed-laws >known
    same "$(awk '$1 > 50000' known | wc -l)" 3
}

@test "AArch64: where control goes" {
    same "$(decoded aarch64 'flow target text' feffff17 02000094 c1ffff54 4e000054 400000b4 \
        00001fd6 00003fd6 c0035fd6 000020d4 1f2003d5 40000010)" \
        "jump -8 b 0xfffffffffffffff8
call 8 bl 0x8
branch -8 b.ne 0xfffffffffffffff8
jump 8 b.al 0x8
branch 8 cbz x0, 0x8
jump  br x0
call  blr x0
return  ret
trap  brk #0
nop  nop
next  adr x0, #8"
}

@test "RISC-V: where control goes depends on the link register" {
    same "$(decoded riscv64 'flow target text' 6f008000 ef008000 67800000 67000300 e7000300 \
        21a0 8280 0283 0293 01c5 0100 13000000 0000)" \
        "jump 8 j 0x8
call 8 jal 0x8
return  ret
jump  jr t1
call  jalr t1
jump 8 j 0x8
return  ret
jump  jr t1
call  jalr t1
branch 8 beqz a0, 0x8
nop  nop
nop  nop
trap  unimp"
}

@test "a relocation names the immediate, and its zero bits do not make an alias" {
    same "$(decoded aarch64 'instruction text' '00000091 v' '200040f9 v 8' '00000094 f' '2000028b v')" \
        "ADDXri X0 X0 s_v i_0x0 add x0, x0, v
LDRXui X0 X1 s_v+8 ldr x0, [x1, v+8]
BL s_f bl f
ADDXrs X0 X1 X2 i_0x0 add x0, x1, x2"
    same "$(decoded riscv64 'instruction text' '13050500 v -4' '23b0a500 v')" \
        "ADDI X10 X10 s_v-4 addi a0, a0, v-4
SD X10 X11 s_v sd a0, v(a1)"
}

@test "vsetvli and vsetivli give LMUL and SEW, unless the type is reserved" {
    same "$(decoded riscv64 hints d7721505 57f05200 5770b2cd 57704500 57700502 d772b580 | paste -sd/)" \
        "lmul=M2 sew=E32/lmul=MF8 sew=E8/lmul=M8 sew=E64///"
}

@test "what is no instruction is skipped by its length" {
    same "$(decoded aarch64 'size instruction' ffffffff 2000 00040019 | paste -sd/)" "4 /2 /4 "
    same "$(decoded riscv64 'size instruction' 0b000000 1f00000000000000 3f00000000000000 ffff 3305 |
        paste -sd/)" "4 /6 /8 /2 /2 "
}

@test "an ISA string chooses among extensions that share an encoding" {
    same "$(decoded riscv64 text 42b8 53f5c500)" $'fsd fa6, 48(sp)\nfadd.s fa0, fa1, fa2'
    same "$(decoded 'riscv64 rv64im_zfinx_zcmp' text 42b8 53f5c500)" $'cm.push {ra}, -16\nfadd.s a0, a1, a2'
    same "$(decoded 'riscv64 +zcmp' text 42b8)" 'cm.push {ra}, -16'
}

@test "an instruction of an extension that is off is refused, and the extension is named" {
    same "$(decoded riscv64 'instruction cause' 53f5c504)" \
        ' it would be FADD_H with the extension zfh, or FADD_H_INX with the extension zhinx'
    contains "$(decoded 'riscv64 rv64gc' cause 33c5c520)" 'SH2ADD with the extension zba'
}

@test "extensions may be spelled as compilers, ELF attributes and -mattr spell them" {
    for isa in rv64gc_zba RV64GCB rv64gczba rv64i2p1_m2p0_zba1p0_zvl128b1p0 rv64i2_zba1 rva22u64 \
        rva23 rva20u64_zba sifive-x280 rv64i,+zba +experimental-zibi; do
        same "$(decoded "riscv64 $isa" text 33c5c520 2>&1)" 'sh2add a0, a1, a2'
    done
    for isa in rv64gc sifive-u54 -zba rv64gcb,-zba; do
        empty "$(decoded "riscv64 $isa" text 33c5c520 2>&1)"
    done
}

@test "an unknown extension is a warning, and anything but a 64-bit ISA is refused" {
    run --separate-stderr -0 decoded 'riscv64 rv64gc_zbaa_zba' text 33c5c520
    same "$output" 'sh2add a0, a1, a2'
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" 'unknown RISC-V extension "zbaa" (did you mean zba'
    run -2 decoded 'riscv64 rv32imac' text 0100
    contains "$output" '32-bit RISC-V is not supported'
    run -2 decoded 'riscv64 armv8' text 0100
    contains "$output" '"armv8" is not an ISA string'
}

@test "a damaged table is reported with its file and line" {
    while IFS=@ read -r file script cause; do
        damaged "$file" "$script"
        run -2 decoded riscv64 text 33c5c520
        [[ $output =~ $file.tsv:[0-9]+:\ $cause ]]
    done <<-'EOF'
	encodings@/SH2ADD\t/s/fe00707f/fe00707/@.fe00707. is not 8 hexadecimal digits
	encodings@/SH2ADD\t/s/b11:7/b32:7/@expected bits from 31 down to 0
	encodings@/SH2ADD\t/s/|X0/|Y0/@maps.tsv has no map .Y0
	texts@/^SH2ADD\t/s/>$//@expected >
	texts@/^SH2ADD\t/s/\t\t/\tb3\t/@expected = or !=
	maps@/^X0\t/s/X5/2=X5/@.2. is not a whole number from 5
	EOF
}

@test "an opcode without a text is written in LLVM's notation" {
    damaged texts '/^SH2ADD\t/d'
    same "$(decoded riscv64 text 33c5c520)" 'SH2ADD X10 X11 X12'
}
