# shellcheck disable=SC2016 # dollars are MASM's
# One loop in every form gives the same instructions and cycles as its ELF object.
# t/llvm/3500-forms.bats sets FORMS to samples that it has just made.
load helper

SOURCES=$DATA/forms
FORMS=${FORMS:-$SOURCES}

figure() {
    local -A cpu=([x86_64]=skylake [aarch64]=neoverse-n1 [riscv64]=sifive-u74)

    disasm -l "${@:2}" >loop.tsv
    columns instruction <loop.tsv | cut -d' ' -f1
    simulate -m "${cpu[$1]}" loop.tsv | columns cycles_per_iteration
}

# agree ARCH FILE...
agree() {
    local expected file

    expected=$(figure "$1" "$BATS_FILE_TMPDIR/$1.o")
    for file in "${@:2}"; do
        same "$file $(figure "$1" "$file")" "$file $expected"
    done
}

# list ARCH NAME=FLAGS...: the object's listing by GNU objdump, with each set of flags.
list() {
    local spec flags

    for spec in "${@:2}"; do
        read -ra flags <<<"${spec#*=}"
        "$1-linux-gnu-objdump" -d "${flags[@]}" "$BATS_FILE_TMPDIR/$1.o" >"${spec%%=*}.txt"
    done
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    x86_64-linux-gnu-as -g "$SOURCES/x86_64.s" -o x86_64.o
    aarch64-linux-gnu-as -g "$SOURCES/aarch64.s" -o aarch64.o
    riscv64-linux-gnu-as -g -march=rv64gc "$SOURCES/riscv64.s" -o riscv64.o
}

@test "the loop that the others are held against" {
    same "$(figure x86_64 "$BATS_FILE_TMPDIR/x86_64.o" | xargs)" "IMUL64rr ADD64rm ADD64ri8 CMP64rr JCC_1 4"
}

@test "GNU objdump, in either syntax, with or without bytes, addresses, source and colours" {
    list x86_64 plain= intel=-Mintel bare=--no-show-raw-insn 'bare-intel=-Mintel --no-show-raw-insn' \
        source=-Slr 'bare-source=-S --no-show-raw-insn' wide=-w prefixed=--prefix-addresses \
        unplaced=--no-addresses arrows=--visualize-jumps=color
    agree x86_64 ./*.txt
}

@test "GNU objdump for AArch64 and RISC-V" {
    for arch in aarch64 riscv64; do
        list $arch plain=-r bare=--no-show-raw-insn source=-Slr
        agree $arch ./*.txt
    done
}

@test "LLVM's objdump, otool, perf annotate and go tool objdump" {
    agree x86_64 "$FORMS"/x86_64-{llvm-objdump,llvm-objdump-intel,perf,perf-browser,go}.txt
    agree aarch64 "$FORMS"/aarch64-{llvm-objdump,otool,go}.txt
    agree riscv64 "$FORMS/riscv64-llvm-objdump.txt"
}

@test "gdb's disassemble and x/i" {
    [[ $(uname -m) == x86_64 ]] || skip "gdb reads only the host's code"
    x86_64-linux-gnu-ld -e total "$BATS_FILE_TMPDIR/x86_64.o" -o program
    commands=()
    for command in 'disassemble total,+33' 'disassemble /r total,+33' 'disassemble /s total,+33' 'x/9i total'; do
        commands+=(-ex "pipe $command | cat >gdb${#commands[@]}.txt")
    done
    gdb -nx -batch -iex 'set debuginfod enabled off' "${commands[@]}" program
    agree x86_64 gdb{0,2,4,6}.txt
}

@test "assembly for GNU as, NASM, MASM and Apple" {
    [[ $(uname -m) == x86_64 ]] || skip "-t would be needed"
    agree x86_64 "$SOURCES"/x86_64.{s,nasm,masm}
    AS=aarch64-linux-gnu-as agree aarch64 "$SOURCES/aarch64.s" "$FORMS/aarch64-apple.s"
    agree riscv64 "$SOURCES/riscv64.s"
}

@test "archives, thin ones and rlibs" {
    mkdir lib && cp "$BATS_FILE_TMPDIR/x86_64.o" lib/a-member-with-a-long-name.o
    echo 'rust' >lib.rmeta
    ar rc plain.a lib/*.o
    ar rcT lib/thin.a lib/*.o
    ar rc libtotal.rlib lib.rmeta lib/*.o
    agree x86_64 plain.a lib/thin.a libtotal.rlib "$FORMS/windows.lib"
    agree aarch64 "$FORMS/apple.a"
}

@test "Mach-O objects, executables and universal files, COFF and PE" {
    for arch in x86_64 aarch64; do
        agree $arch "$FORMS/$arch".{macho,macho-exe,obj,dll}
        same "$(figure $arch -t $arch "$FORMS/universal")" "$(figure $arch "$BATS_FILE_TMPDIR/$arch.o")"
    done
}

@test "random functions give the same loops in assembly, NASM, MASM and listings" {
    awk 'BEGIN {
        srand(17)
        n = split("add rax, [rdi+N]|imul ecx, N|vaddps ymm1, ymm2, [rsi+rax*4+N]|mov dword [rbp], N|lock inc qword [rdi]|jne L|jb L|jmp L|ret", forms, "|")
        for (f = 0; f < 40; f++) {
            print "FUNCTION f" f
            for (i = 0; i < 24; i++) {
                text = forms[1 + int(rand() * n)]
                sub(/N/, int(rand() * rand() * 400), text)
                sub(/L$/, ".l" f "_" int(rand() * 24), text)
                print ".l" f "_" i ": " text
            }
            print "ret"
        }
    }' >program
    sed -E '1i .intel_syntax noprefix
        s/FUNCTION (.*)/.globl \1; \1:/; s/\.l/.L/g' program >f.s
    sed -E 's/FUNCTION (.*)/global \1\n\1:/' program >f.nasm
    sed -E 's/FUNCTION (.*)/\1 PROC/; s/\.l[0-9]*_/$LN/g; s/word /word PTR /' program >f.masm
    sed 's/word /word ptr /' f.s | x86_64-linux-gnu-as -o f.o
    x86_64-linux-gnu-objdump -d f.o >bytes.txt
    x86_64-linux-gnu-objdump -d -Mintel --no-show-raw-insn f.o >text.txt
    expected=$(disasm -l f.o | columns region instruction)
    (($(cut -d' ' -f1 <<<"$expected" | uniq | wc -l) > 20))
    for file in f.s f.nasm f.masm bytes.txt text.txt; do
        same "$file $(disasm -t x86_64 -l $file | columns region instruction)" "$file $expected"
    done
}
