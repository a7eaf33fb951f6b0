#!/usr/bin/env bats
# trace -a records all that a program does, and the program cannot tell.
load helper

setup_file() {
    [[ $(uname -m) == x86_64 ]] || return 0
    cc -O1 -w -pthread -o "$BATS_FILE_TMPDIR/contortions" "$DATA/trace/contortions.c"
}

can_record() {
    [[ $(uname -m) == x86_64 ]] || skip "the recorder needs x86-64"
    PATH=$BATS_FILE_TMPDIR:$PATH
    export TMPDIR=$PWD
}

# unchanged COMMAND...: it writes what it does untraced, and is recorded to its end, in run.tsv.
unchanged() {
    "$@" >expected
    trace -a -o run.tsv "$@" >actual 2>errors
    same "$(<actual)" "$(<expected)"
    empty "$(<errors)"
    expand-run <run.tsv | grep '^[A-Z[]\|^]\|^ended' >marks
    same "$(tail -n 1 marks)" 'ended exit=0'
    grep -qx 'S 231' marks
}
marks() { grep -c "^$1" marks || true; }

# random_program SEED TRIPS MICROSECONDS
random_program() {
    grep -qw avx2 /proc/cpuinfo || skip "the random programs need AVX2"
    random-run "$1" | as --defsym TRIPS="$2" --defsym TIMER="$3" -o random.o
    ld -Tdata=0x10000000 -o random random.o
}

await() {
    for _ in {1..2000}; do
        [[ ! -e $1 ]] || return 0
        sleep 0.01
    done
    false
}

@test "random programs give the instructions, addresses and results of single steps" {
    can_record
    for seed in {1..8}; do
        random_program "$seed" 2 0
        random-run "$seed" ./random >expected 2>expected.data
        trace -a ./random 2>actual.data | expand-run >actual
        diff expected actual
        cmp expected.data actual.data
        (($(wc -l <actual) > 800))
    done
}

# What a signal cuts in two is joined again, and a system call that it delays is counted once.
without_handlers() {
    expand-run | awk '
        /^Q/ { depth++; handlers++ }
        depth || /^S/ { depth -= /^R/; next }
        { count = $NF ~ /^x/ ? substr($NF, 2) : 0; gsub(/ x[^ ]*| .[48]\*.*/, "") }
        $1 "" == address && NF > 1 { total += count; next }
        $1 "" == address { next }
        { print line, total; line = $0; address = $1 ""; total = count + 0 }
        END { print handlers + 0 > "handlers" }' | cksum
}

@test "signals at random instructions change neither the program nor its record" {
    can_record
    for seed in 11 12; do
        random_program "$seed" 300 0
        expected=$(trace -a ./random 2>expected.data | without_handlers)
        random_program "$seed" 300 300
        same "$(trace -a ./random 2>actual.data | without_handlers)" "$expected"
        cmp expected.data actual.data
        (($(<handlers) > 0))
    done
}

@test "a fault's handler sees the program's own state, and can change it" {
    can_record
    unchanged contortions faults
    contains "$(<actual)" 'load 1, r15 15'
    same "$(marks Q) $(marks R)" '7 4'
}

@test "threads get every signal, even those that come at once" {
    can_record
    trace -a -o /dev/null contortions storm >actual 2>&1
    same "$(<actual)" '300 signals, 0 strays, 0 wrong'
}

@test "generated code is read again when it changes" {
    can_record
    unchanged contortions generated
    same "$(awk -F'\t' '$3 ~ /^b80[1-4]000000$/ && $5 == "" { print $3 }' run.tsv | sort -u | wc -l)" 4
}

@test "a library that takes another's place has its own code and name" {
    can_record
    for n in 1 2; do cc -shared -fPIC -xc -o $n.so - <<<"int value(void) { return $n; }"; done
    unchanged contortions libraries ./1.so ./2.so ./1.so
    same "$(disasm run.tsv | awk -F'\t' '/\tvalue\t/ { sub(".*/", "", $5); print $5 }' | sort -u | xargs)" '1.so 2.so'
}

@test "within the call of -s too, a library that takes another's place has its own name" {
    can_record
    for n in 1 2; do cc -shared -fPIC -xc -o $n.so - <<<'int value(void) { return 7; }'; done
    trace -q -s main contortions libraries ./1.so ./2.so >run.tsv
    same "$(columns bytes file <run.tsv | sed -n 's,^b807000000 .*/\([12].so\)$,\1,p' | xargs)" '1.so 2.so'
}

@test "restartable sequences stay atomic" {
    can_record
    same "$(trace -a -o /dev/null contortions sequences 2>&1)" 400000
}

@test "fork, vfork and exec are followed, each into its own address space" {
    can_record
    unchanged contortions children
    same "$(marks X)" 7
    same "$(grep '^P' marks | sort -u | xargs)" 'P 1 P 2 P 3 P 4'
    contains "$(<run.tsv)" /echo
}

@test "C++ exceptions, static programs and pipelines run as they do untraced" {
    can_record
    cc -static -xc -o static - <<<'int puts(const char *); int main(void) { return puts("static") < 0; }'
    unchanged sh -c './static | tr a-z A-Z'
    same "$(<actual)" STATIC
    # Unwinding, as for an exception, which needs the program's own return addresses.
    cc -fexceptions -pthread -xc -o unwinds - <<'EOF'
#include <pthread.h>
#include <stdio.h>
static void say(int *value) { printf("%d\n", *value); }
static void *leave(void *p) { __attribute__((cleanup(say))) int n = 7; pthread_exit(p); }
int main(void) { pthread_t t; pthread_create(&t, 0, leave, 0); return pthread_join(t, 0); }
EOF
    unchanged ./unwinds
    same "$(<actual)" 7
}

@test "the vDSO is named, and a program may have GS and its title to itself" {
    can_record
    unchanged contortions clocks
    contains "$(<run.tsv)" '[vdso]'
    unchanged contortions segments
    unchanged contortions title
}

@test "subnormal numbers are marked, and the program still sees their flag" {
    can_record
    unchanged contortions subnormals 1e-30
    same "$(marks U)" 0
    unchanged contortions subnormals 1e-40
    same "$(<actual)" 'flag 2'
    (($(marks U) > 2))
}

@test "the same run gives the same stream, and the environment moves nothing" {
    can_record
    setarch -R true || skip "addresses cannot be fixed here"
    same "$(trace -aq -m haswell sort "$DATA/trace/contortions.c" | cksum)" \
        "$(trace -aq -m haswell sort "$DATA/trace/contortions.c" | cksum)"
    same "$(PAD=$(seq 2000) trace -a -o /dev/null contortions addresses)" \
        "$(trace -a -o /dev/null contortions addresses)"
}

@test "-m shows the program that CPU" {
    can_record
    grep -qw avx2 /proc/cpuinfo || skip "the host lacks AVX2"
    as_cpu() { trace -a -m "$1" -o run.tsv contortions cpu 2>/dev/null; }
    same "$(as_cpu znver2)" 'avx 1, haswell 0, znver2 1, L2 524288'
    same "$(as_cpu x86-64-v3)" 'avx 1, haswell 1, znver2 0, L2 262144'
    contains "$(as_cpu nehalem)" 'avx 0, haswell 0'
    same "$(head -n 2 run.tsv | columns as_cpu)" nehalem
    same "$(disasm run.tsv | grep -c ymm)" 0
    run -2 trace -a -m haswel true
    contains "$output" haswell
}

@test "-s marks each outermost call, however it ends" {
    can_record
    same "$(trace -aq -s nested contortions calls | expand-run | grep '^[][]' | xargs)" '[ ] [ ] [ ]'
    run -2 trace -aq -o /dev/null -s decay contortions calls
    contains "$output" 'decay was never called'
}

@test "a program that filters its system calls goes on unrecorded, and the stream says so" {
    can_record
    contortions filter | grep -q filtered || [[ ${PIPESTATUS[1]} == 0 ]] || skip "no strict filter here"
    run -0 trace -a -o run.tsv contortions filter
    contains "$output" filtered
    contains "$output" 'goes on unrecorded, because it filters its system calls'
    same "$(tail -n 1 run.tsv)" running
}

@test "the program runs to its end when the reader dies" {
    can_record
    { trace -aq contortions linger 2>errors || echo $? >status; } | { head -n 1 >first && exec <&- && await begun && touch stop; }
    [[ -e ended ]]
    same "$(<status)" 2
    empty "$(<errors)"
    contains "$(<first)" recording
}

@test "the program goes on when all of trace is killed, and the stream has no end" {
    can_record
    trace -aq contortions linger >run.tsv 3>&- &
    await begun
    kill -KILL "$(<"/proc/$!/task/$!/children")" $!
    touch stop
    await ended
    same "$(grep -c '^ended' run.tsv)" 0
}

@test "-t ends the recording, but not the command" {
    can_record
    trace -aq -t 0.01 -o run.tsv sleep 0.3
    same "$(tail -n 1 run.tsv)" running
}

@test "a child that outlives the command is let go" {
    can_record
    trace -aq -o /dev/null sh -c 'contortions linger & until [ -e begun ]; do sleep 0.05; done' 3>&-
    [[ ! -e ended ]]
    touch stop
    await ended
}
