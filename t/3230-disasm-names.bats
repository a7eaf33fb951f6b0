# Demangled names, and what -s takes.
load helper

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for name in _ZN3geo3sumEPKdm _ZN3geo3sumEi _Z4copyIiEvPT_ _ZN4demo4hash17h0123456789abcdefE \
        _RNvCs1234_4demo5other plain.constprop.0 sum; do
        printf '.globl %s\n%s: ret\n' $name $name
    done >names.s
    as names.s -o names.o
    objdump -d names.o >names.txt
}

# picks ARGUMENT FUNCTIONS: in assembly, in the object and in its listing.
picks() {
    for file in "$BATS_FILE_TMPDIR"/names.{s,o,txt}; do
        same "$(disasm -s "$1" "$file" | columns function | paste -sd'|')" "$2"
    done
}

@test "function is demangled, and the region keeps the symbol's name" {
    picks '*' 'geo::sum(double const*, unsigned long)|geo::sum(int)|void copy<int>(int*)|demo::hash|demo::other|plain.constprop.0|sum'
    same "$(disasm -s 'geo::sum(int)' "$BATS_FILE_TMPDIR/names.o" | columns region)" _ZN3geo3sumEi
}

@test "-s takes a name with or without its types, scope and template arguments" {
    picks 'geo::sum(double const*, unsigned long)' 'geo::sum(double const*, unsigned long)'
    picks geo::sum 'geo::sum(double const*, unsigned long)|geo::sum(int)'
    picks copy 'void copy<int>(int*)'
    picks 'copy<int>' 'void copy<int>(int*)'
    picks hash demo::hash
    picks 'demo::*' 'demo::hash|demo::other'
    picks plain plain.constprop.0
}

@test "-s takes clang's copies of a function too, but not a Go function that looks like a copy" {
    for name in f.specialized.1 f.__uniq.123 f.part; do
        printf '.globl %s\n%s: ret\n' $name $name
    done | as -o f.o
    same "$(disasm -s f f.o | columns region | xargs)" 'f.specialized.1 f.__uniq.123'
}

@test "a symbol of exactly that name is the only one taken" {
    picks sum sum
}

@test "-s takes f for f@@V2, and suggests a demangled name" {
    printf '%s\n' '.globl new' 'new: ret' '.symver new, f@@V2, remove' | as -o f.o
    same "$(disasm -s f f.o | columns region)" f@@V2
    run -2 disasm -s geo::sun "$BATS_FILE_TMPDIR/names.o"
    contains "$output" "did you mean geo::sum"
}

@test "a name that would grow without bound stays mangled" {
    name=_Z1f1AIiiE
    for part in {0..9} {A..Q}; do
        name+=S_IS${part}_S${part}_E
    done
    same "$(printf '%s: ret\n' "$name" | disasm -t x86_64 | columns function)" "$name"
}

@test "reports without a summary, and the gate's, show names demangled too" {
    loop() { printf '.globl %s\n%s: 1: imul %%rax, %%rax\njne 1b\n' "$1" "$1" | as -o loop.o && disasm -l loop.o; }

    for pair in '_ZN3geo3sumEi geo::sum(int)' '__ZN3geo3sumEi geo::sum(int)' '__Zone __Zone' \
        '_ZN4demo4hash17h0123456789abcdefE demo::hash' '_RNvCs1234_4demo5other demo::other'; do
        loop "${pair% *}" >code.tsv
        simulate -m skylake -v bounds code.tsv >view.tsv
        simulate -m skylake code.tsv >summary.tsv
        cyclediff summary.tsv summary.tsv >gate.tsv
        for table in view.tsv gate.tsv; do
            contains "$(render-text -w 0 "$table")" "${pair#* }:loop1"
            contains "$(render-html "$table")" "${pair#* }:loop1"
        done
        contains "$(render-text -p gate.tsv)" "${pair% *}:loop1"
    done
}
