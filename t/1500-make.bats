#!/usr/bin/env bats
# contrib/make, through its worked example.
load helper

setup() {
    [[ $(uname -m) == x86_64 ]] || skip 'the example needs a compiler for x86-64'
    unset MAKEFLAGS MAKELEVEL CFLAGS CPPFLAGS
    cp -R "$ROOT/contrib/make" "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR/make/example" || return
    rm -f hash.o
}

@test "make passes, fails once the loop is slower, and passes with a new baseline" {
    run -0 make
    contains "$output" same
    sed -i 's/^#ifdef EXTRA_MIXING/#if 1/' hash.c && rm hash.o
    run -2 make
    [[ $output =~ hash:loop1\ +slower\ +50 ]]
    run -2 make
    make cycles-baseline
    make
}

@test "a baseline of release 1 still gates" {
    cp "$DATA/v1/hash.cycles.tsv" .
    run -0 make CYCLEDIFF_FLAGS=-x
    contains "$output" 'iterations were compared'
    run -2 make -B CPPFLAGS=-DEXTRA_MIXING
    contains "$output" slower
}

@test "the tolerance is a setting" {
    run -2 make CPPFLAGS=-DEXTRA_MIXING
    contains "$output" slower
    make CYCLES_TOLERANCE=100
}

@test "a missing baseline or CPU says what to do" {
    run -2 make CYCLES_CPUS=
    contains "$output" 'set CYCLES_CPUS'
    rm hash.cycles.tsv
    run -2 make
    contains "$output" 'run make cycles-baseline'
    make cycles-baseline
    make
}

@test "a failure early in the pipe fails make, and leaves the baseline alone" {
    echo junk >hash.o
    run -2 make
    run -2 make cycles-baseline
    contains "$output" 'disasm: hash.o'
    diff -r -x hash.o . "$ROOT/contrib/make/example"
}

# bats test_tags=no-tools
@test "including the rules changes neither the default goal nor the project's shell" {
    # shellcheck disable=SC2016 # for make
    printf 'include ../uopkit.mk\nmine:\n\t@echo $(SHELL)\n' >Makefile
    same "$(make)" /bin/sh
}

@test "a report is made from results, and none is left by a failure" {
    cp "$CASES/single_wrong.yaml" r.yaml
    make r.report.html
    grep -q mismatch r.report.html
    head -n 5 r.yaml >cut.yaml
    run -2 make cut.report.html
    same "$(echo cut.*)" cut.yaml
}

@test "a file's name is never run as a command" {
    # shellcheck disable=SC2016 # the point is that it is not expanded
    name='a`>ran`'\''&b'
    make hash.o && cp hash.o "$name.o" && cp "$CASES/single_wrong.yaml" "$name.yaml"
    make CYCLES_OBJECTS="$name.o" cycles-baseline cycles-check "$name.report.html"
    [[ -s $name.cycles.tsv && -s $name.report.html && ! -e ran ]]
}

@test "objects that differ only in their suffix get a baseline each" {
    cc -O2 -c -o a.o hash.c
    cc -O2 -shared -DEXTRA_MIXING -o a.so hash.c
    make CYCLES_OBJECTS='a.o a.so' cycles-baseline cycles-check
    make CYCLES_OBJECTS=a.so cycles-check
    same "$(columns cycles_per_iteration <a.o.cycles.tsv | xargs)" '4 4'
    same "$(columns cycles_per_iteration <a.so.cycles.tsv | xargs)" '6 6'
}

@test "an object without loops gets no baseline" {
    echo 'int f(void) { return 1; }' >flat.c
    run -2 make CYCLES_OBJECTS=flat.o cycles-baseline
    contains "$output" 'no region to record'
    [[ ! -e flat.cycles.tsv ]]
}
