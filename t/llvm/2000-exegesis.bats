#!/usr/bin/env bats
# schedcheck and the wrapper against llvm-exegesis -mode=analysis. FULL=1 takes larger sweeps and
# more models for the synthetic uops comparison.

load ../helper
load ../points

setup_file() {
    for name in latency latency-again inverse_throughput; do
        xz -dc "$SHARED/data/exegesis/znver4-$name.yaml.xz" >"$BATS_FILE_TMPDIR/$name.yaml"
    done
}

theirs() {
    "$LLVM_BIN/llvm-exegesis" -mode=analysis "$@" >/dev/null 2>&1
}

ours() {
    "$ROOT/contrib/compat/llvm-exegesis" -mode=analysis "$@"
}

# The rows of a clusters file as "id,config,class,values", without the snippet. They are sorted, because
# within a cluster LLVM lists points as it finds them.
cluster_rows() {
    sed -E '1d; /^$/d; s/^([0-9]+),("[^"]*"|[^,]*)/\1/' "$1" | sort
}

# same_clusters FILE FLAG...: the same ids, members, classes and values. Leaves LLVM's page.
same_clusters() {
    theirs -benchmarks-file="$1" "${@:2}" -analysis-clusters-output-file=theirs.csv \
        -analysis-inconsistencies-output-file=theirs.html
    ours -benchmarks-file="$1" "${@:2}" -analysis-clusters-output-file=ours.csv
    diff <(cluster_rows theirs.csv) <(cluster_rows ours.csv) >difference || ! head difference
}

their_findings() {
    { grep -o 'sched-class-name">[^<]*' theirs.html || :; } | cut -d '>' -f 2 | sort
}

# our_findings STABLE: a line for each class that has a mismatching cluster, in the classes view.
our_findings() {
    where verdict mismatch | where stable "$1" | columns cluster class class_id |
        awk '$1 != "noise" && !seen[$3]++ { print $2 }' | sort
}

# LLVM gives a negative value a cluster too, which shifts the ids after it.
classes_and_values() {
    cluster_rows "$1" | cut -d , -f 2- | grep -v ',-[0-9.]*$' | sort
}

real_sweep_agrees() {
    local file=$BATS_FILE_TMPDIR/$1.yaml
    same_clusters "$file"
    same "$(yaml2tsv "$file" | cluster | schedcheck -v classes | our_findings 1)" "$(their_findings)"
    same "$(their_findings | wc -l)" "$2"
    # With clusters of one, no point is noise, so LLVM prints the class of each.
    theirs -benchmarks-file="$file" -analysis-numpoints=1 -analysis-clusters-output-file=theirs.csv
    ours -benchmarks-file="$file" -analysis-numpoints=1 -analysis-clusters-output-file=ours.csv
    diff <(classes_and_values theirs.csv) <(classes_and_values ours.csv)
    echo "# $1: the same clusters, class for $(cluster_rows ours.csv | wc -l) points, and $2 findings" >&3
}

@test "the Zen 4 latency sweep gives LLVM's clusters, classes and findings" {
    real_sweep_agrees latency 246
}

@test "the Zen 4 throughput sweep gives LLVM's clusters, classes and findings" {
    real_sweep_agrees inverse_throughput 885
}

@test "the filters and naive clustering give LLVM's clusters" {
    for flag in -analysis-filter={reg,mem}-only -analysis-clustering=naive; do
        same_clusters "$EXAMPLES/throughput.yaml" -analysis-numpoints=1 "$flag"
        (($(cluster_rows ours.csv | wc -l) >= 2))
    done
}

# flag_value NAME DEFAULT FLAG...
flag_value() {
    local flag value=$2
    for flag in "${@:3}"; do
        [[ $flag == -analysis-$1=* ]] && value=${flag#*=}
    done
    echo "$value"
}

@test "every run of LLVM's own tests gives its clusters and findings" {
    runs=0
    while IFS=: read -r file command; do
        mapfile -t flags < <(grep -oE -- '-analysis-[^ ]+' <<<"${command%%|*}" | grep -v output-file)
        echo "$file ${flags[*]}"
        same_clusters "$file" "${flags[@]}"
        [[ ${flags[*]} == *display-unstable* ]] && stable=0 || stable=1
        same "$(yaml2tsv "$file" | schedcheck |
            cluster -a "$(flag_value clustering dbscan "${flags[@]}")" \
                -e "$(flag_value clustering-epsilon 0.1 "${flags[@]}")" \
                -n "$(flag_value numpoints 3 "${flags[@]}")" |
            schedcheck -e "$(flag_value inconsistency-epsilon 0.1 "${flags[@]}")" -v classes |
            our_findings "$stable")" "$(their_findings)"
        ((++runs))
    done < <(grep -rH 'RUN: llvm-exegesis.*-mode=analysis' "$SHARED/data/llvm-tests/llvm-exegesis")
    ((runs > 0))
    echo "# $runs runs agree" >&3
}

# synthetic_sweep CPU: YAML with three points for each sampled instruction of the real sweep. The
# counts are the model's plus seeded noise; every seventh class gets half a cycle more on a port.
synthetic_sweep() {
    yaml2tsv "$BATS_FILE_TMPDIR/inverse_throughput.yaml" | columns instructions |
        awk -F';' -v OFS='\t' -v cpu="$1" -v counters="$(counters "$1")" -v step=$((${FULL:-0} ? 5 : 12)) '
            BEGIN { print "mode", "cpu", "instructions", "value", "measurements" }
            NR % step == 0 { for (run = 0; run < 3; run++) print "uops", cpu, $1, "", counters }' |
        schedcheck -q | measure 1 0.01 | awk -F'\t' '
            NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
            {
                print "---\nmode: uops\nkey:\n  instructions:\n    - \047" $at["instructions"] "\047"
                print "  config: \047\047\n  register_initial_values: []\ncpu_name: " $at["cpu"]
                print "llvm_triple: x86_64-unknown-linux-gnu\nmin_instructions: 10000\nmeasurements:"
                count = split($at["measurements"], pairs, " ")
                for (i = 1; i <= count; i++) {
                    split(pairs[i], pair, "=")
                    value = pair[2] + (i == 1 && $at["class_id"] % 7 == 0) / 2
                    print "  - { key: " pair[1] ", value: " value ", per_snippet_value: " value " }"
                }
                print "error: \047\047\ninfo: \047\047\nassembled_snippet: C3\n..."
            }'
}

# "class fault" for each class on which LLVM's idealized pressure is wrong by its own rules. The
# points on stdin have our pressure, and everything.html has LLVM's.
their_faults() {
    columns class model_pressure | sort -u >our_pressure
    tr -d '\n' <everything.html | sed 's/<div class="inconsistency">/\n/g' |
        sed -nE 's/.*sched-class-name">([^<]*)<.*<td><ul>(.*)<\/ul><\/td><\/tr><\/table>.*/\1 \2/p' |
        sed -E 's/<\/span>: /=/g; s/<[^>]*>/ /g' >their_pressure
    awk -v counters=" $(counters "$1")" -f "$BATS_TEST_DIRNAME/pressure-faults.awk" \
        "$ROOT/contrib/models/x86_64/$1/resources.tsv" our_pressure their_pressure | sort -u
}

synthetic_sweep_agrees() {
    synthetic_sweep "$1" >sweep.yaml
    same_clusters sweep.yaml
    theirs -benchmarks-file=sweep.yaml -analysis-inconsistency-epsilon=0 \
        -analysis-inconsistencies-output-file=everything.html
    yaml2tsv sweep.yaml | cluster >points.tsv
    schedcheck points.tsv | their_faults "$1" >faults
    schedcheck -v classes points.tsv | our_findings 1 | uniq >ours
    their_findings | uniq | comm -3 - ours | tr -d '\t' | sort >different
    empty "$(cut -d ' ' -f 1 faults | sort -u | comm -13 - different)"
    (($(wc -l <ours) >= 10))
    echo "# $1: $(($(wc -l <points.tsv) - 1)) points in the same clusters and classes; $(wc -l <ours) findings," \
        "$(wc -l <different) differences, all among LLVM's faults: $(cut -d ' ' -f 2 faults | sort | uniq -c | xargs)" >&3
}

@test "synthetic uops sweeps give LLVM's clusters, classes and findings, but for its faults" {
    for cpu in haswell skylake znver1 ${FULL:+icelake-server btver2}; do
        synthetic_sweep_agrees "$cpu"
    done
}

# The mismatches among the snippets of one instruction.
single_mismatches() {
    schedcheck "$@" | columns verdict instructions | grep -c '^mismatch [^;]*$'
}

@test "a patch from one sweep removes over three quarters of another's mismatches" {
    yaml2tsv "$BATS_FILE_TMPDIR/latency.yaml" | cluster | schedcheck -q -v patch >fix.tsv
    yaml2tsv "$BATS_FILE_TMPDIR/latency-again.yaml" >again.tsv
    before=$(single_mismatches again.tsv)
    after=$(single_mismatches -p fix.tsv again.tsv)
    echo "# $(($(wc -l <fix.tsv) - 1)) rows take $before mismatches to $after" >&3
    ((4 * after < before))
    before=$(simulate -L again.tsv | single_mismatches)
    after=$(simulate -L -p fix.tsv again.tsv | single_mismatches -p fix.tsv)
    echo "# judged as whole snippets, $before to $after" >&3
    ((4 * after < before))
}

@test "the shipped measured patch is what the sweeps give" {
    BUILD=$BUILD "$ROOT/contrib/measured-patch" "$BATS_FILE_TMPDIR"/{latency,latency-again,inverse_throughput}.yaml |
        cmp - "$ROOT/contrib/models/patches/znver4-measured.tsv"
}
