#!/usr/bin/env bash
# Times whole pipelines by wall clock, beside LLVM or beside a tenth of the input.
# usage: make bench T=pipelines[:ROW...]
# shellcheck disable=SC2317 # the rows are called by name
# shellcheck source=bench.bash
source "${0%/*}/bench.bash"

all_rows=(blocks small-file iterations report cluster-1d cluster-10d scale-points scale-blocks
    scale-region binary parallel)
mca='llvm-mca -mtriple=x86_64 -mcpu=skylake'
summary_only='-instruction-info=false -resource-pressure=false'

# faster LABEL PEER GOAL PUBLISHED
faster() {
    figure -n $NOISE "$1, times as fast as $2" "$(ratio peer ours)" ">=$3" "$4"
}

# blocks COUNT: that many lines, from the three BHive sets over and over.
blocks() {
    awk -v count="$1" '{ line[NR] = $0 } END { for (i = 0; i < count; i++) print line[i % NR + 1] }' \
        "$shared"/data/bhive/{skl,hsw,ivb}.csv
}

# The blocks on stdin as assembly, with markers around each.
regions() {
    disasm -f hex -t x86_64 | awk -F'\t' '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        $at["index"] == 0 { print (NR > 2 ? "# LLVM-MCA-END\n" : "") "# LLVM-MCA-BEGIN" }
        { gsub(/\\t/, " ", $at["text"]); print $at["text"] }
        END { print "# LLVM-MCA-END" }'
}

row_blocks() {
    cp "$shared/data/bhive/skl.csv" .
    regions <skl.csv >skl.s
    timed peer "$mca $summary_only skl.s"
    timed ours 'disasm -f hex -t x86_64 skl.csv | simulate -L -m skylake'
    (($(grep -c '^Total Cycles' peer.out) == $(wc -l <ours.out) - 1)) || fail 'blocks were lost'
    faster 'blocks with -L' llvm-mca 50 52
    figure -n $NOISE 'blocks with -L, MB' "$(megabytes ours)" '<=30' 13
    timed ours 'disasm -f hex -t x86_64 skl.csv | simulate -m skylake'
    faster blocks llvm-mca 40 46
}

row_small-file() {
    cp "$root/contrib/examples/loop.s" .
    timed peer "$mca loop.s"
    timed ours 'disasm loop.s | simulate -m skylake | render-text'
    faster 'a small file' llvm-mca 3 2.1
}

row_iterations() {
    printf '%s\n' 'vmulps %xmm0, %xmm1, %xmm2' 'vhaddps %xmm2, %xmm2, %xmm3' \
        'vhaddps %xmm3, %xmm3, %xmm4' >dot.s
    timed peer "$mca $summary_only -iterations=1000000 dot.s"
    timed ours 'disasm dot.s | simulate -L -m skylake -i 1000000'
    local theirs ours
    theirs=$(awk '/^Total Cycles/ { print $3 }' peer.out)
    ours=$(awk -F'\t' 'NR == 1 { while ($++i != "total_cycles"); } NR == 2 { print $i }' ours.out)
    ((ours == theirs)) || fail "$ours cycles, but llvm-mca has $theirs"
    faster 'a million iterations' llvm-mca 200 1030
}

row_report() {
    xz -dc "$shared/data/exegesis/znver4-inverse_throughput.yaml.xz" >r.yaml
    timed peer 'llvm-exegesis -mode=analysis -benchmarks-file=r.yaml \
        -analysis-inconsistencies-output-file=-'
    timed ours 'yaml2tsv r.yaml | cluster | schedcheck | render-html'
    faster 'a report' llvm-exegesis 3 4.8
    figure -n 10 'a report, MB' "$(megabytes ours)" "<=$(($(megabytes peer) / 2))" 77
}

# near_equal_points DIMENSIONS GOAL PUBLISHED: both sides start from the YAML, and write the clusters.
near_equal_points() {
    make-points 30000 "$1" 0.01 >r.yaml
    timed peer 'llvm-exegesis -mode=analysis -benchmarks-file=r.yaml \
        -analysis-clusters-output-file=-'
    timed ours 'yaml2tsv r.yaml | cluster'
    faster "clustering in $1 dimensions" llvm-exegesis "$2" "$3"
}

row_cluster-1d() { near_equal_points 1 50 93; }
row_cluster-10d() { near_equal_points 10 10 570; }

# scale LABEL COMMAND PUBLISHED [constant]: the files "small" and "large" are the command's input.
scale() {
    timed tenth "<small $2"
    timed ours "<large $2"
    figure -n $NOISE "$1, times as long for ten times the input" "$(ratio ours tenth)" '<=13' "$3"
    (($# == 3 || $(megabytes ours) <= $(megabytes tenth) * 11 / 10 + 1)) ||
        fail "$1: memory grows with the input"
}

row_scale-points() {
    make-points 100000 1 100 >small
    make-points 1000000 1 100 >large
    scale yaml2tsv yaml2tsv 11.3 constant
    mv tenth.out small
    mv ours.out large
    scale cluster cluster 11.1
}

# With threads, the heap takes a few hundred thousand blocks to reach its final size.
row_scale-blocks() {
    blocks 400000 >small
    blocks 4000000 >large
    scale blocks 'disasm -f hex -t x86_64 | simulate -m skylake' 10.0 constant
}

# The large region is the small one ten times, so that both have the same mix.
row_scale-region() {
    blocks 5000 | regions | awk '!/^#/ && n++ < 10000' >small
    cat small{,,,,,,,,,} >large
    scale 'one region' 'disasm -t x86_64 | simulate -m skylake' 10.0
}

# LLVM has no tool that finds a binary's loops, so the peer is a release of our own.
row_binary() {
    local release=release/build/bin

    git -C "$root" archive --prefix=release/ e4d8d0c | tar -x
    MAKEFLAGS='' make -s -C release -j"$(nproc)" build/bin/{disasm,simulate}
    ln -s "$(ldd "$llvm/llvm-mca" | awk '/libLLVM/ { print $3 }')" libLLVM.so
    timed peer "$release/disasm -l libLLVM.so | $release/simulate -m znver4"
    timed ours 'disasm -l libLLVM.so | simulate -m znver4'
    faster "the $(($(wc -l <ours.out) - 1)) loops of libLLVM" e4d8d0c 2 1.9
}

row_parallel() {
    blocks 200000 >blocks.csv
    timed single 'disasm -f hex -t x86_64 blocks.csv | simulate -m skylake'
    for jobs in 1 2; do
        timed ours "simulate-blocks -t x86_64 -P --jobs=$jobs -- -m skylake <blocks.csv"
        cmp ours.out single.out
    done
}

(($#)) || set -- "${all_rows[@]}"
for row; do
    [[ $(type -t "row_$row") ]] || fail "no row $row; the rows are ${all_rows[*]}"
done
[[ -d $shared/data ]] || fail "no data in $shared; set SHARED"
[[ -x $llvm/llvm-mca ]] || fail "no LLVM in $llvm; set LLVM_BIN"

for row; do
    "row_$row"
    rm -rf -- *
done
