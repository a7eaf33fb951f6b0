/* 64-bit RISC-V. The default is RVA23 with vector crypto, or as much as the assembler has. */
#include "syntax.h"

#define BINUTILS_2_40 "rv64gcv_zicbom_zicbop_zicboz_zihintpause_zawrs_zfh_zba_zbb_zbc_zbs_zkt"
#define RVA23 BINUTILS_2_40 "_zicond_zihintntl_zfa_zcb_zvbb_zvbc_zvfh_zvkng_zvksg"

/* Without relaxation the bytes are those that will run. */
static void write_preamble(const Assembly *assembly, FILE *out)
{
    if (assembly->isa && past_prefix(assembly->isa, "rv64") && !strchr(assembly->isa, ','))
        fprintf(out, ".attribute arch, \"%s\"; ", assembly->isa);
    fputs(".option norelax", out);
}

const Syntax syntax_riscv64 = {
    .gnu_as = "riscv64-linux-gnu-as",
    .package = "binutils-riscv64-linux-gnu",
    .gnu_flags = {"-mabi=lp64 -march=" RVA23, "-mabi=lp64 -march=" BINUTILS_2_40},
    .llvm_triple = "riscv64-linux-gnu",
    .llvm_mc_flags = "-mattr=+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbc,+zbs,+zfh,"
                     "+rva23u64,+zifencei,+zvfh,+zvbc,+zvkng,+zvksg",
    .llvm_mc_isa = "+zfh,+zbc,+zvfh,+zvbc",
    .clang_flags = "-march=rv64gcv_zfh_zba_zbb_zbc_zbs",
    .branches = "beq* bne* blt* bge* ble* bgt* c.beqz c.bnez j c.j",
    .exits = "ret j jr tail c.j c.jr unimp",
    .write_preamble = write_preamble,
};
