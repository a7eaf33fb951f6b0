#!/usr/bin/env bats
# The wrapper that takes llvm-exegesis's flags.

load helper

analyse() {
    "$ROOT/contrib/compat/llvm-exegesis" -mode=analysis "$@"
}

clusters() {
    analyse -analysis-clusters-output-file=- "$@"
}

# A folder with the commands that the wrapper and these tests need, and no llvm-exegesis.
tools_but_llvm() {
    mkdir tools
    type -P awk cat find grep head mktemp readlink rm | xargs ln -st tools
    echo "$PWD/tools"
}

# The first field of each row of a clusters file.
ids() {
    awk -F, 'NR > 1 && NF { print $1 }'
}

# A stream in which one opcode is in two clusters, and another in one.
unstable_yaml() {
    sed 's/30\.0/40.0/g' "$CASES/single_wrong.yaml" | cat - "$CASES/single_wrong.yaml"
    sed 's/IMUL64rr/ADD64rr/; s/30\.0/7.0/g; s/480FAFC9/4801C9/' "$CASES/single_wrong.yaml"
}

@test "both outputs are those of the pipeline" {
    analyse --benchmarks-file "$EXAMPLES/r.yaml" --analysis-clusters-output-file=c.csv \
        -analysis-inconsistencies-output-file r.html -analysis-inconsistency-epsilon=0.5 -mattr=+avx
    yaml2tsv "$EXAMPLES/r.yaml" | cluster | disasm | schedcheck -e 0.5 >points.tsv
    render-csv -c points.tsv | cmp - c.csv
    render-html <points.tsv | cmp - r.html
    same "$(head -1 c.csv)" cluster_id,opcode_name,config,sched_class,latency
}

@test "the clustering flags reach cluster" {
    unstable_yaml >in.yaml
    empty "$(clusters -benchmarks-file=- <in.yaml | ids)"
    same "$(clusters -benchmarks-file=in.yaml -analysis-clustering-epsilon=30 | ids | xargs)" '0 0 0'
    same "$(clusters -benchmarks-file=in.yaml -analysis-clustering-epsilon=30 -analysis-clustering=naive |
        ids | uniq | wc -l)" 2
}

@test "the report has the stable clusters or the unstable ones" {
    unstable_yaml >in.yaml
    flags=(-benchmarks-file=in.yaml -analysis-numpoints=1 -analysis-inconsistencies-output-file=-)
    same "$(analyse "${flags[@]}" -analysis-display-unstable-clusters=false | grep -oE '(ADD|IMUL)64rr\b' | sort -u)" ADD64rr
    same "$(analyse "${flags[@]}" -analysis-display-unstable-clusters | grep -oE '(ADD|IMUL)64rr\b' | sort -u)" IMUL64rr
}

@test "the filter comes before the clustering" {
    flags=(-benchmarks-file="$EXAMPLES/throughput.yaml" -analysis-numpoints=1)
    same "$(clusters "${flags[@]}" -analysis-filter=mem-only | ids | xargs)" '0 0'
    same "$(clusters "${flags[@]}" -analysis-filter=reg-only | ids | wc -l)" 14
}

@test "-mcpu and -mtriple need the override flag, as in LLVM" {
    flags=(-benchmarks-file="$CASES/single_wrong.yaml" -analysis-inconsistencies-output-file=-
        -mcpu=znver2 -mtriple=x86_64-pc-windows)
    run -0 analyse "${flags[@]}"
    contains "$output" 'take effect only with'
    contains "$output" SKLPort1
    run -0 analyse "${flags[@]}" -analysis-override-benchmark-triple-and-cpu
    contains "$output" Zn2ALU1
    contains "$output" x86_64-pc-windows
}

@test "the override takes the host's CPU for -mcpu=native, and by default" {
    host=$(echo nop | disasm | simulate | columns cpu) || skip 'the host has no model'
    sed 's/^cpu_name:.*/cpu_name: nonesuch/; s/^llvm_triple:.*/llvm_triple: ""/' "$CASES/single_wrong.yaml" >in.yaml
    for flag in -mcpu={,native}; do
        contains "$(analyse -benchmarks-file=in.yaml -analysis-inconsistencies-output-file=- "$flag" \
            -analysis-override-benchmark-triple-and-cpu)" "$host"
    done
}

@test "-mtriple may name another architecture than the file does" {
    sed 's/x86_64-unknown/powerpc64-unknown/' "$CASES/single_wrong.yaml" >in.yaml
    contains "$(clusters -benchmarks-file=in.yaml -analysis-numpoints=1 -mcpu=skylake -mtriple=x86_64 \
        -analysis-override-benchmark-triple-and-cpu -analysis-filter=reg-only)" WriteIMul64Reg
}

@test "a broken document costs only itself, and the status is 2" {
    { cat "$CASES/single_wrong.yaml" && printf -- '---\nmode: [\n'; } >in.yaml
    run -2 analyse -benchmarks-file=in.yaml -analysis-numpoints=1 -analysis-clusters-output-file=c.csv
    same "$(ids <c.csv)" 0
}

@test "misuse is refused with its cause, and leaves no file" {
    refused() {
        TMPDIR=$PWD run -2 analyse "${@:2}"
        contains "$output" "$1"
        empty "$(find . -name 'tmp.*' -o -name out)"
    }
    out=-analysis-clusters-output-file=out
    PATH=$BUILD/bin:$ROOT/contrib/compat:$(tools_but_llvm) refused 'only -mode=analysis' -mode=latency
    refused '-benchmarks-file must be set' "$out"
    refused 'or both' -benchmarks-file=in.yaml
    refused 'unknown flag -opcode-name' -opcode-name=ADD64rr
    refused 'needs a value' -benchmarks-file
    refused 'unexpected argument' in.yaml
    refused 'expected true or false' -analysis-display-unstable-clusters=maybe
    refused 'dbscan or naive' "$out" -benchmarks-file=in.yaml -analysis-clustering=optics
    refused 'in.yaml' "$out" -benchmarks-file=in.yaml
}

@test "-help and -version answer" {
    contains "$(analyse -help)" 'usage: llvm-exegesis'
    same "$(analyse --version)" "$(schedcheck --version)"
}

@test "standing first in PATH, it hands the modes that measure to LLVM's, with their input" {
    mkdir llvm
    printf '#!/bin/sh\necho "LLVM $*"; cat; exit 7\n' | install /dev/stdin llvm/llvm-exegesis
    PATH=$ROOT/contrib/compat:$PWD/llvm:$PATH
    run -7 llvm-exegesis -opcode-name=ADD64rr --mode latency <<<snippet
    same "$output" $'LLVM -opcode-name=ADD64rr --mode latency\nsnippet'
    contains "$(llvm-exegesis -mode=analysis -benchmarks-file="$EXAMPLES/r.yaml" \
        -analysis-clusters-output-file=-)" cluster_id
}

@test "a file past a limit is refused for that alone" {
    { echo '---' && printf 'mode: ' && printf '[%.0s' {1..40} && echo; } >deep.yaml
    run -2 clusters -benchmarks-file=deep.yaml
    same "$output" 'yaml2tsv: deep.yaml:2: nested deeper than the limit of 32 levels'
}

@test "a terminal gets no control characters" {
    sed 's/^  config:.*/  config: "\\e]0;title\\x9b"/' "$CASES/single_wrong.yaml" >r.yaml
    on_terminal "$ROOT/contrib/compat/llvm-exegesis" -mode=analysis -benchmarks-file=r.yaml \
        -analysis-numpoints=1 -analysis-clusters-output-file=- >screen
    contains "$(<screen)" '\x1b]0;title\x9b'
}

@test "the awk of the BSDs gives the same clusters" {
    set -- -benchmarks-file="$EXAMPLES/r.yaml" -analysis-override-benchmark-triple-and-cpu \
        -mcpu=znver3 -mtriple=x86_64-pc-linux-gnu -analysis-inconsistencies-output-file=-
    mkdir bsd && ln -s "$(type -P original-awk)" bsd/awk
    same "$(PATH=$PWD/bsd:$PATH clusters "$@")" "$(clusters "$@")"
}
