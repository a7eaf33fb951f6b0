# The forms that need large tools, made afresh, and real libraries as each objdump lists them.
load ../helper

@test "the tools of today write samples that read as the stored ones do" {
    LLVM_BIN=$LLVM_BIN "$DATA/forms/make-samples"
    FORMS=$PWD run -0 "$BATS_ROOT/bin/bats" "$ROOT"/t/3600-forms.bats "$ROOT"/t/3220-disasm-containers.bats
    contains "$output" "ok 8"
}

@test "a library's listings give the opcodes of the library, with and without bytes" {
    opcodes() { disasm "$1" | columns address instruction text | grep -v nop | cut -d" " -f1,2 | sort -u; }
    for arch in aarch64 riscv64; do
        library=/usr/$arch-linux-gnu/lib/libresolv.so.2
        opcodes $library >expected
        for tool in "$arch-linux-gnu-objdump" "$LLVM_BIN/llvm-objdump"; do
            for bytes in --show-raw-insn --no-show-raw-insn; do
                "$tool" -d "${bytes/--show-raw-insn/-r}" $library >listing
                same "$(opcodes listing | comm -12 - expected)" "$(cat expected)"
            done
        done
    done
}

@test "Apple's vector syntax gives the bytes of Arm's, with GNU as" {
    awk 'BEGIN { srand(1); for (i = 0; i < 40000; i++)
        printf "%d %d %d %d\n", rand() * 256, rand() * 256, rand() * 256, 12 + int(rand() * 4) + 32 * int(rand() * 4) }' >words
    for variant in 0 1; do
        "$LLVM_BIN/llvm-mc" --disassemble -triple=aarch64 -mattr=+fullfp16,+rdm --output-asm-variant=$variant words 2>/dev/null >$variant.s
    done
    (($(grep -c '^.[a-z0-9]*\.[0-9]' 1.s) > 2000))
    same "$(AS=aarch64-linux-gnu-as disasm -t aarch64 1.s | columns bytes)" "$(disasm -t aarch64 0.s | columns bytes)"
}

@test "clang's Windows assembly goes through the llvm-mca wrapper" {
    run -0 "$ROOT/contrib/compat/llvm-mca" -mtriple=x86_64-pc-windows-msvc -mcpu=skylake "$DATA/forms/calls-windows.s"
    contains "$output" "__real@3ffb333333333333(%rip)"
}

@test "a dSYM bundle gives a Mach-O library its source lines" {
    cp "$DATA/forms/calls-aarch64.macho" calls.o
    "$LLVM_BIN/ld64.lld" -arch arm64 -platform_version macos 11 11 -dylib -undefined dynamic_lookup calls.o -o calls.dylib
    "$LLVM_BIN/dsymutil" calls.dylib
    same "$(disasm -s hidden calls.dylib | columns source callers)" "$(disasm -s hidden calls.o | columns source callers)"
    contains "$(disasm calls.dylib | columns source)" calls.c:8
}
