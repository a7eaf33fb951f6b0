#!/usr/bin/env bats
# The manual is true: its examples run, and give the output that it shows.
load helper

# Runs a page's examples in order, in a copy of contrib/examples.
run_examples() {
    local script status ran=0

    rm -rf steps work && mkdir steps && cp -r "$EXAMPLES" work
    awk -v folder=steps -f "$ROOT/t/examples.awk" "$1"
    for script in steps/*.sh; do
        [[ -e $script ]] || break
        status=0
        (cd work && PATH=$ROOT/contrib/compat:$PATH bash -o pipefail "../$script") \
            >actual 2>errors </dev/null || status=$?
        # 1 is a check that found something, and 141 a pipe that head(1) closed.
        if ((status > 1 && status != 141)) ||
            { [[ -e ${script%.sh}.out ]] && ! diff -u "${script%.sh}.out" actual >&2; }; then
            printf '%s: status %d from: %s\n%s\n' "$1" "$status" "$(<"$script")" "$(<errors)" >&2
            return 1
        fi
        ran=$((ran + 1))
    done
    echo "$ran"
}

@test "the examples of every page run and give the output shown" {
    failed=0
    for page in "$ROOT"/man/* "$ROOT/README.md"; do
        count=$(run_examples "$page") || failed=1
        [[ $page != *.1 || $count != 0 ]] || { echo "$page has no example" && failed=1; }
    done
    ((failed == 0))
}

# bats test_tags=no-tools
@test "an example with the wrong output is caught" {
    printf '.Bd -literal\n$ echo 1\n2\n.Ed\n' >wrong.1
    run -1 run_examples wrong.1
}

@test "every tool has a page that documents each flag of its usage" {
    for tool in "$BUILD"/bin/*; do
        flags=$("$tool" -h | sed -n 's/^ \{1,4\}-\([A-Za-z]\)\b.*/\1/p')
        [[ -s $ROOT/man/${tool##*/}.1 ]]
        for flag in $flags; do
            grep -q "^\.It Fl $flag\b" "$ROOT/man/${tool##*/}.1" ||
                { echo "${tool##*/} -$flag is not in its page" && false; }
        done
    done
}
