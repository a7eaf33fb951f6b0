#!/usr/bin/env bats
# What release 1 offered keeps working, and what it wrote still opens. Its tools wrote the files in
# t/data/v1/streams from those in contrib/examples.
load helper

STREAMS=$DATA/v1/streams

@test "every flag, column and CPU name is still there, and each column in its place" {
    "$ROOT/t/interface" . >now
    empty "$(grep -vxFf now "$DATA/v1/interface.txt")"
}

@test "saved instructions give the saved cycles under -L" {
    same "$(simulate -L -m skylake,znver4 "$STREAMS/instructions.tsv" | cut -f 1-16)" \
        "$(<"$STREAMS/summary.tsv")"
}

@test "a saved baseline passes the gate against the same code" {
    simulate -L -m skylake,znver4 "$STREAMS/instructions.tsv" | cyclediff "$STREAMS/summary.tsv" - >out
    same "$(columns verdict <out | uniq -c | xargs)" '8 same'
}

@test "saved points pass whole through every filter" {
    for filter in cluster disasm schedcheck simulate; do
        same "$("$filter" "$STREAMS/points.tsv" | columns id value snippet)" \
            "$(columns id value snippet <"$STREAMS/points.tsv")"
    done
}

@test "every renderer opens every saved stream" {
    for format in csv html json text; do
        contains "$("render-$format" "$STREAMS/points.tsv")" CVT
        contains "$("render-$format" "$STREAMS/summary.tsv")" prefix_sum
    done
    for format in html json text; do
        contains "$("render-$format" "$STREAMS/views.tsv")" vaddsd
    done
}

@test "a saved patch still mends what it was made for" {
    mismatches() { schedcheck "$@" "$STREAMS/points.tsv" | columns verdict | grep -c mismatch; }
    (($(mismatches -p "$STREAMS/patch.tsv") < $(mismatches)))
}
