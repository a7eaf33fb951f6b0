#!/usr/bin/env bats
# trace -a under qemu-user, which is optional. t/qemu/trace.bats has the tests that need cross compilers.
load helper

# program ARCH: assembles stdin as ./ARCH, which then exits.
program() {
    local flags=-march=armv8.4-a+sve leave='mov x0, 0; mov x8, 93; svc 0'

    command -v "qemu-$1" >/dev/null || skip "qemu-$1 is not installed"
    [[ $1 == aarch64 ]] || flags=-march=rv64gcv leave='li a0, 0; li a7, 93; ecall'
    printf '%s\n' '.data; .balign 4096; table: .zero 8192' '.text; .globl _start; _start:' "$(cat)" "$leave" |
        "$1-linux-gnu-as" "$flags" -o "$1.o"
    "$1-linux-gnu-ld" --no-relax -Tdata=0x800000 -o "$1" "$1.o"
}
native() {
    [[ $(uname -m) == x86_64 ]] || skip "the recorder needs x86-64"
    command -v qemu-x86_64 >/dev/null || skip "qemu-x86_64 is not installed"
}

# The accesses of a stream, one to a line, with addresses from the start of `table`.
accesses() {
    awk -F'\t' '
        BEGIN { for (i = 33; i < 127; i++) code[sprintf("%c", i)] = i }
        function number(  n, c) {
            for (n = 0; (c = code[substr($0, at++, 1)]) >= 95;) n = (n + c - 95) * 32
            return n + c - 48
        }
        function difference(  n) { n = number(); return n % 2 ? -(n + 1) / 2 : n / 2 }
        function address(key) { return (last[key] += difference()) - 8388608 }
        !NF { table = ""; next }
        !table { table = $1; next }
        table == "block" { words[$1] = words[$1] " " $7 }
        table == "events" {
            for (at = 1; at <= length($0);) {
                mark = substr($0, at, 1)
                if (index("PSTQRUX[]", mark)) { at++; if (index("PST", mark)) number(); continue }
                n = split(words[block += difference()], word, " ")
                for (i = 1; i <= n; i++) {
                    line = word[i]
                    for (count = line ~ /\*/ ? number() : 1; count > 0; count--) line = line " " address(block " " i)
                    print word[i] ~ /\+/ ? line " " difference() : line
                }
            }
        }'
}
marks() { sed -n '/^events$/,/^$/p' | tr -dc "$1"; }
total() { disasm | simulate -m "$1" -v total | columns "${@:2}"; }

@test "AArch64's pairs, vectors and atomics have their widths and addresses" {
    program aarch64 <<'END'
ldr x0, =table
ldp q0, q1, [x0, 32]
stp w1, w2, [x0, 8]
ld2 {v0.2d, v1.2d}, [x0]
ldadd x1, x2, [x0]
END
    same "$(trace -a ./aarch64 | accesses | tail -n +2 | xargs)" 'r16 32 r16 48 w4 8 w4 12 r32 0 m8 0'
}

@test "-m sets the length of SVE's vectors, whose addresses are found, as is that of DC ZVA" {
    program aarch64 <<'END'
adrp x0, table
ptrue p0.s
mov x1, 0
1: ld1w z0.s, p0/z, [x0, x1, lsl 2]
st1w z0.s, p0, [x0, 2, mul vl]
incw x1
cmp x1, 16
b.lo 1b
add x0, x0, 512
dc zva, x0
END
    same "$(trace -a -m graviton3 ./aarch64 | accesses | xargs)" 'r32 0 w32 64 r32 32 w32 64 w64 512'
    same "$(trace -a -m graviton4 ./aarch64 | accesses | grep r | xargs)" 'r16 0 r16 16 r16 32 r16 48'
    run -0 --separate-stderr trace -a ./aarch64
    contains "$stderr" 'if ./aarch64 was built for SVE, name a CPU'
    contains "$(trace -a -m graviton2 ./aarch64 | tail -n 1)" signal=4
}

@test "an illegal instruction suggests SVE only for AArch64" {
    ulimit -c 0
    program aarch64 <<<'ptrue p0.b'
    run -0 trace -aq -o run.tsv ./aarch64
    contains "$output" 'was built for SVE'
    program riscv64 <<<unimp
    run -0 trace -aq -o run.tsv ./riscv64
    contains "$output" 'ended by signal 4'
    [[ $output != *SVE* ]]
}

@test "RISC-V's vectors are whole, and a strided one is a list" {
    program riscv64 <<'END'
la a0, table
li a1, 11
1: vsetvli a2, a1, e32, m1, ta, ma
vle32.v v0, (a0)
sub a1, a1, a2
bnez a1, 1b
li a3, 100
vsse32.v v0, (a0), a3
END
    same "$(trace -a -m x60 ./riscv64 | accesses | xargs)" 'r32 0 r12 0 w4* 0 100 200'
}

@test "a block whose accesses keep changing shape loses none of them" {
    program riscv64 <<'END'
la a0, table
li a1, 100
1: vsetvli a2, a1, e8, m8, ta, ma
vle8.v v0, (a0)
addi a1, a1, -1
bnez a1, 1b
END
    trace -a ./riscv64 >run.tsv
    same "$(accesses <run.tsv | awk '{ n += /\*/ ? NF - 1 : substr($1, 2) } END { print NR, n }')" '100 5050'
    (($(grep -c ^block run.tsv) < 40))
}

@test "x86's repeated strings are one instruction, as for the recorder" {
    native
    as -o x86.o <<'END'
.data; table: .zero 8192
.text; .globl _start; _start:
mov $table, %esi; lea 4096(%rsi), %edi; mov $100, %ecx; rep movsq
std; mov $7, %ecx; rep stosb
incl table + 8
mov $60, %eax; xor %edi, %edi; syscall
END
    ld -Tdata=0x800000 -o x86 x86.o
    same "$(trace -ae ./x86 | accesses | sort | xargs)" 'm4 8 r8+ 0 100 w1+ 4896 -7 w8+ 4096 100'
    same "$(trace -ae ./x86 | total haswell instructions)" "$(trace -a ./x86 | total haswell instructions)"
}

@test "the plugin and the recorder agree within 1% on instructions and cycles" {
    native
    cc -O2 -static -o branchy "$EXAMPLES/branchy.c"
    for route in -a -ae; do trace -q $route ./branchy 100 | total haswell instructions cycles; done | xargs >both
    awk '{ exit !($1 > 5e6 && ($1 - $3) ^ 2 < ($1 / 100) ^ 2 && ($2 - $4) ^ 2 < ($2 / 100) ^ 2) }' both
    same "$(trace -qae -s mix ./branchy 3 | total haswell instructions)" \
        "$(trace -qa -s mix ./branchy 3 | total haswell instructions)"
}

@test "threads, children and signal handlers are marked" {
    native
    cc -O2 -pthread -o forks -xc - <<'END'
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
static void handle(int number) { write(1, "handled\n", 8); }
static void *work(void *unused) { raise(SIGUSR1); return unused; }
int main(void) {
    pthread_t thread;
    signal(SIGUSR1, handle);
    for (int i = 0; i < 2; i++) pthread_create(&thread, 0, work, 0), pthread_join(thread, 0);
    if (fork() == 0) execlp("true", "true", (char *)0);
    wait(0);
    for (int fd = 3; fd < 1024; fd++) close(fd);
    raise(SIGKILL);
}
END
    run -0 --separate-stderr trace -ae -o run.tsv ./forks
    same "$output" $'handled\nhandled'
    contains "$stderr" 'ran another program, which QEMU does not follow'
    same "$(marks QR <run.tsv) $(marks P <run.tsv) $(marks X <run.tsv)" 'QRQR P XXXX'
    same "$(total haswell threads ended <run.tsv)" '4 signal=9'
}

@test "the program runs to its end when the reader or the time is gone" {
    native
    cc -O2 -o branchy "$EXAMPLES/branchy.c"
    same "$(trace -ae -t 0.01 -o run.tsv ./branchy 2000) $(tail -n 1 run.tsv)" "$(./branchy 2000) running"
    (TMPDIR=. trace -ae ./branchy 2000 || true) | head -n 1
    same "$(cat trace-output.*)" "$(./branchy 2000)"
}

@test "what cannot be emulated is an error that names the cause" {
    program aarch64 </dev/null
    run -2 trace ./aarch64
    contains "$output" 'so only -a can record it'
    run -2 env PATH="$BUILD/bin" trace -a ./aarch64
    contains "$output" 'qemu-aarch64, which is in the package qemu-user'
    run -2 trace -a -m haswell ./aarch64
    contains "$output" haswell
    run -2 trace -a -s absent ./aarch64
    contains "$output" 'has a function absent'
    aarch64-linux-gnu-ld -pie --dynamic-linker /lib/absent.so -o dynamic aarch64.o
    run -2 trace -a ./dynamic
    contains "$output" 'its loader /lib/absent.so is missing: install libc6-arm64-cross'
    printf '\x28' | dd of=aarch64 bs=1 seek=18 conv=notrunc status=none
    run -2 trace -a ./aarch64
    contains "$output" 'no program for 64-bit x86, Arm or RISC-V'
    echo '#!/bin/sh' >script && chmod +x script
    run -2 trace -ae ./script
    contains "$output" 'QEMU takes only ELF programs'
}
