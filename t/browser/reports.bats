# The reports in Chromium and in Firefox; checks.mjs has the checks, and CHECKS=TEXT picks some.
load ../helper
load ../render
load driver

# marked KEEP: the tables on stdin with $MARKUP after every field, but for columns that match KEEP.
marked() {
    awk -F'\t' -v OFS='\t' -v keep="^($1)\$" '
        !NF { names = 0 }
        names { for (i = 1; i <= NF; i++) if ($i != "" && name[i] !~ keep) $i = $i ENVIRON["MARKUP"] }
        NF && !names { names = split($0, name, "\t") }
        { print }'
}

judged() {
    yaml2tsv "$@" | cluster | disasm | schedcheck -q
}

measurement_pages() {
    local sweep=$SHARED/data/exegesis/znver4-inverse_throughput.yaml.xz

    grep -v $'^toy\tuops' "$POINTS" >latency.tsv
    render-html latency.tsv >latency.html
    sed 's/; MOV64rr/; ADD64rr/' latency.tsv | render-html >helper.html
    sed '/WriteDiv/{p;s/WriteDiv/WriteTwin/g}' latency.tsv | render-html >stack.html
    judged "$EXAMPLES/r.yaml" | render-html >real.html
    judged "$EXAMPLES"/{r,throughput}.yaml >two.tsv
    render-html two.tsv >two.html
    yaml2tsv "$EXAMPLES/r.yaml" | cluster | render-html >clusters.html
    render-html "$PREDICTED" >opcodes.html
    random_assembly 1500 >packed.txt
    { table 'mode|opcode|instructions|value|asm' && sed 's/^/latency\tOP\tOP\t1\t/' packed.txt; } |
        render-html >packed.html
    [[ ! -f $sweep ]] || xz -dc "$sweep" | yaml2tsv | cluster >large.tsv
    [[ ! -f $sweep ]] || disasm large.tsv | schedcheck -q | render-html >large.html
}

# Snippets whose lines repeat, or differ in numbers, in words or in their punctuation.
random_assembly() {
    awk -v count="$1" 'function pick(list, words) { return words[1 + int(rand() * split(list, words, " "))] }
        BEGIN {
            srand(1)
            while (count--)
                for (line = 0; line < 40; line++)
                    printf "%s %s(%%%s), %%%s, $1, $2, $3, %s%s", line % 7 ? "add" : pick("add cvt2pd Op a;b"),
                        pick("8 16 0x40 0xc0 0xc0 -8 x"), pick("r9 r10 r10d rsi"),
                        pick("xmm1 xmm15 xmm XMM7 k1{z}"), pick("a a a b"), line < 39 ? "; " : "\n"
        }' | sed '3,$s/a;b/ab/g'
}

simulation_pages() {
    local i

    for i in {1..60}; do
        printf 'f%d:\n.rept %d\n' "$i" $((1 + i * 7 % 23))
        printf '%s\n' "$( ((i % 3)) && echo 'imul %rax, %rax' || echo 'nop; nop')" .endr \
            'dec %rcx' "jnz f$i" ret
    done | disasm -t x86_64 -l | simulate -m znver4 -v summary,bounds,pressure |
        render-html >loops.html
    disasm "$EXAMPLES/loop.s" |
        simulate -m znver4,skylake -v summary,bounds,critical,info,pressure,timeline,waits |
        render-html >views.html
    render-html -S "$DATA/render" "$PROFILE" >profile.html
    render-html "$POINTS" "$VIEWS" "$PROFILE" >both.html
}

markup_pages() {
    local stages='dispatched|ready|issued|executed|retired'

    marked 'verdict|class_verdict|value' <"$POINTS" | render-html >markup1.html
    cut -f 1-12 "$POINTS" | marked value | render-html >markup2.html
    two_regions | marked "$stages|cycles_per_iteration|binding" | render-html >markup3.html
    { cat "$POINTS" && echo && cat "$VIEWS" && echo; } | marked none >all.tsv
    table "a$MARKUP|b" "$MARKUP|1" | render-html all.tsv - >markup4.html
    marked 'cycles_per_iteration|share|weight' <"$PROFILE" | render-html >markup5.html
}

setup_file() {
    export MARKUP='"'\''></title></script></svg><img/src=x/onerror=alert(1)>&lt;<!--'
    set -o pipefail
    install_driver
    cd "$BATS_FILE_TMPDIR" || return
    measurement_pages
    simulation_pages
    markup_pages
}

check_in() {
    cd "$BATS_FILE_TMPDIR" && timeout 600 node --test-reporter=spec "$BATS_TEST_DIRNAME/checks.mjs" "$1" "${CHECKS-}"
}

@test "the reports work in Chromium" {
    check_in chromium
}

@test "the reports work in Firefox" {
    check_in firefox
}

@test "the report of the whole throughput sweep is under 8 MB" {
    [[ -f $BATS_FILE_TMPDIR/large.html ]] || skip "needs the sweeps in $SHARED"
    size=$(wc -c <"$BATS_FILE_TMPDIR/large.html")
    notation=$(schedcheck -q "$BATS_FILE_TMPDIR/large.tsv" | render-html | wc -c)
    echo "# $size bytes, and $notation without disasm" >&3
    ((size < 8000000 && notation < 8000000))
}
