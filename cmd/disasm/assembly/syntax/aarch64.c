/* AArch64, with every extension. */
#include "syntax.h"

#include <string.h>

/* Mach-O writes name@PAGEOFF where ELF writes :lo12:name. */
static const struct {
    const char *suffix, *prefix;
} page_references[] = {
    {"@PAGEOFF", ":lo12:"},         {"@PAGE", ""},
    {"@GOTPAGEOFF", ":got_lo12:"},  {"@GOTPAGE", ":got:"},
    {"@TLVPPAGEOFF", ":got_lo12:"}, {"@TLVPPAGE", ":got:"},
};

static void write_statement(const Statement *statement, FILE *out)
{
    const char *text = statement->text;
    const char *at = strchr(text, '@');

    if (statement->kind == INSTRUCTION && apple_write_vector(text, out))
        return;
    for (size_t i = 0; at && i < COUNT(page_references); i++) {
        const size_t length = strlen(page_references[i].suffix);
        const char *name = at;

        if (strncmp(at, page_references[i].suffix, length) != 0)
            continue;
        while (name > text && !strchr(" \t,#", name[-1]))
            name--;
        fprintf(out, "%.*s%s%.*s", (int)(name - text), text, page_references[i].prefix,
                (int)(at - name), name);
        text = at + length;
        break;
    }
    fputs(text, out);
}

const Syntax syntax_aarch64 = {
    .gnu_as = "aarch64-linux-gnu-as",
    .package = "binutils-aarch64-linux-gnu",
    .gnu_flags = {"-march=all"},
    .llvm_triple = "aarch64-linux-gnu",
    .llvm_mc_flags = "-mattr=+all",
    .clang_flags =
        "-march=armv9-a+crypto+sve2-aes+sve2-sha3+sve2-sm4+sve2-bitperm+bf16+i8mm+memtag",
    .branches = "b b.* beq bne bcs bhs bcc blo bmi bpl bvs bvc bhi bls bge blt bgt ble "
                "cbz cbnz tbz tbnz",
    .exits = "ret* b br brk",
    .write_statement = write_statement,
};
