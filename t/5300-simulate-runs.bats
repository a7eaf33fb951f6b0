#!/usr/bin/env bats
# simulate on whole runs: each mechanism by itself, and what is wrong with a stream.
load helper
load runs

CHASE='4096 488b3f:r8 48ffc9 75f8'            # mov (%rdi),%rdi; dec %rcx; jne
LOAD='4096 488b07:r8 48ffc9 75f8'             # mov (%rdi),%rax; dec %rcx; jne
STORE='4096 488907:w8 48ffc9 75f8'            # mov %rax,(%rdi); dec %rcx; jne
TEST=('4096 a801 7401' '4100 90 48ffc9 75f6' '4101 48ffc9 75f6') # test; je over a nop; dec; jne

# ring BLOCK LINES STEPS: visits that many lines again and again, in an order with no stride.
ring() {
    run_of "for (i = 0; i < $3; i++) { at = (at * 1021 + 77) % $2; run(0, 2^30 + 64 * at) }" "$1"
}

pattern() {
    run_of "for (i = 0; i < 40000; i++) { if (i < $1) bit[i] = random(2); run(0); run(1 + bit[i % $1]) }" "${TEST[@]}"
}

@test "a load that waits for the one before takes the latency of the level that holds its data" {
    between 5 "$(ring "$CHASE" 256 100000 | per 100000 cycles)" 6.5
    ring "$CHASE" 2048 100000 >l2.run
    between 14 "$(per 100000 cycles <l2.run)" 22
    between 0.99 "$(per 100000 l1_misses <l2.run)" 1
    between 0 "$(per 100000 l2_misses <l2.run)" 0.03
    between 76 "$(per 100000 cycles -o l2-size=64 <l2.run)" 90
    far=l2-size=64,l3-size=0,memory-latency=300,prefetch-pairs=0
    between 300 "$(per 100000 cycles -o $far <l2.run)" 310
    between 0.95 "$(per 30000000 dram_bound -o $far <l2.run)" 1
}

@test "independent misses overlap, up to the miss buffers" {
    local far=l2-size=64,l3-size=0,memory-latency=305,memory-bandwidth=64000

    ring "$LOAD" 2048 50000 >loads.run
    between 29 "$(per 50000 cycles -o $far,miss-buffers=10 <loads.run)" 32
    between 59 "$(per 50000 cycles -o $far,miss-buffers=5 <loads.run)" 62
}

@test "a stream is prefetched, and runs at the bandwidth of reading or of writing" {
    local walk='for (i = 0; i < 60000; i++) run(0, 2^30 + 64 * (i % 6000))'
    local far=l2-size=64,l3-size=0,memory-bandwidth=4000,memory-write-bandwidth=2000

    run_of "$walk" "$CHASE" >stream.run
    between 15.5 "$(per 60000 cycles -o $far <stream.run)" 19
    between 300 "$(per 60000 cycles -o $far,prefetch-streams=0,prefetch-stride=0,prefetch-pairs=0 <stream.run)" 340
    between 27 "$(run_of "$walk" "$STORE" | per 60000 store_bound -o $far)" 34
}

@test "a miss brings the other line of its pair, or a line that often follows it" {
    local far=l2-size=64,l3-size=0,memory-latency=300

    for gap in 64 192; do
        run_of "for (i = 0; i < 20000; i++) { at = 2^30 + 512 * random(8192); run(0, at); run(1, at + $gap) }" \
            '4096 488b3f:r8' '4099 488b3f:r8 48ffc9 75f5' >$gap.run
    done
    between 380 "$(per 20000 cycles -o $far <64.run)" 460
    between 580 "$(per 20000 cycles -o $far <192.run)" 680
    between 380 "$(per 20000 cycles -o $far,prefetch-region=512 <192.run)" 460
}

@test "misses to one set of the first cache take turns" {
    local walk='for (i = 0; i < 20000; i++) run(0, 2^30 + STRIDE * (i % 32))'

    between 19 "$(run_of "${walk/STRIDE/4096}" "$LOAD" | per 20000 cycles -o set-fill-cycles=20)" 22
    between 0 "$(run_of "${walk/STRIDE/4160}" "$LOAD" | per 20000 cycles -o set-fill-cycles=20)" 2
}

@test "the wrong path starts a load early, unless its address waits for the branch's data" {
    local walk='for (i = 0; i < 20000; i++) { run(0, 2^30 + 128 * random(8192)); run(1 + random(2)) }'
    local far=l2-size=64,l3-size=0,memory-latency=300 rest=('4103 90 48ffc9 75f3' '4104 48ffc9 75f3')

    between 0 "$(run_of "$walk" '4096 488b07:r8 a801 7401' "${rest[@]}" | per 20000 cycles -o $far)" 70
    between 290 "$(run_of "$walk" '4096 488b00:r8 a801 7401' "${rest[@]}" | per 20000 cycles -o $far)" 360
}

@test "a software prefetch hides the latency" {
    local walk='for (i = 0; i < 20000; i++) run(0, 2^30 + 64 * ((i + AHEAD) * 1021 % 4096), 2^30 + 64 * (i * 1021 % 4096))'
    local far=l2-size=64,l3-size=0,prefetch-stride=0

    between 0 "$(run_of "${walk/AHEAD/20}" '4096 0f180e:p1 488b3f:r8 48ffc9 75f5' | per 20000 cycles -o $far)" 40
}

@test "many pages miss the TLB, and larger pages do not" {
    run_of 'for (i = 0; i < 100000; i++) run(0, 2^30 + 4160 * (i * 37 % 256))' "$CHASE" >pages.run
    between 11.5 "$(per 100000 cycles <pages.run)" 13
    between 7 "$(per 100000 tlb_bound <pages.run)" 13
    between 0 "$(per 100000 tlb_bound -o page-size=2048 <pages.run)" 0.1
    between 256 "$(per 1 pages <pages.run)" 262
}

@test "an access that crosses a line takes longer" {
    between 9 "$(run_of 'for (i = 0; i < 20000; i++) run(0, 2^30 + 60)' "$CHASE" | per 20000 cycles)" 12
}

@test "a load waits for a store only if their addresses meet" {
    local loop='4096 488b07:r8 480fafc0 488906:w8 48ffc9 75f1' # load; imul; store

    between 7 "$(run_of 'for (i = 0; i < 20000; i++) run(0, 8192, 8192)' "$loop" | per 20000 cycles)" 9
    between 1 "$(run_of 'for (i = 0; i < 20000; i++) run(0, 8192, 8200)' "$loop" | per 20000 cycles)" 2
}

@test "a load that a store cannot serve waits for it to retire, wherever the two overlap" {
    local trips='for (i = 0; i < 20000; i++) run(0, 8192 + 13, 8192)'
    local wide='c6470d01:w1 c5fe6f07:r32' # movb $1,13(%rdi); vmovdqu (%rdi),%ymm0
    local late='c5f97ec0 0fafc0 0fafc0'   # vmovd %xmm0,%eax; imul; imul

    between 14 "$(run_of "$trips" "4096 $wide 48ffc9 75f3" | ON_CPU=znver5 per 20000 cycles)" 15
    between 21 "$(run_of "$trips" "4096 $late $wide 48ffc9 75e9" | ON_CPU=znver5 per 20000 cycles)" 26
}

@test "a register that an instruction reads twice takes the longer way" {
    local lea='4096 8d549201 48ffc9 75f7' # lea 1(%rdx,%rdx,4),%edx

    between 2 "$(run_of 'for (i = 0; i < 20000; i++) run(0)' "$lea" | ON_CPU=znver4 per 20000 cycles)" 2.1
}

@test "a core that cannot sustain its width is as slow outside a loop of one block" {
    local trips='for (i = 0; i < 4000; i++) { run(0, 8192, 8192); run(1, 8192, 8192) }'
    local half='8b07:r4 8b07:r4 8d5301 8d5301 8d5301 8d5301 8d5301 8d5301 8d5301 8d5301'

    run_of "$trips" "4096 $half 7400" "4126 $half 75c4" >wide.run
    between 3.6 "$(ON_CPU=znver5 per 4000 cycles <wide.run)" 4.2
}

@test "counters that are picked at random wait for their own last update, which cannot be renamed" {
    for width in 1 4; do
        run_of "for (i = 0; i < 20000; i++) run(0, 8192 + $width * random(3))" \
            "4096 8$((width - 1))0701:m$width 48ffc9 75f8" >counters.run # add $1,(%rdi)
        between 1.9 "$(ON_CPU=znver5 per 20000 cycles <counters.run)" 2.6
    done
}

@test "a short pattern of branches is learnt, and a random one is not" {
    between 0 "$(pattern 100 | per 40000 mispredicts)" 0.02
    pattern 40000 >random.run
    between 0.45 "$(per 40000 mispredicts <random.run)" 0.55
    between 6 "$(per 40000 bad_speculation <random.run)" 12
    same "$(simulate -m icelake-server -v code random.run | columns mispredicts text | sort -nr | awk 'NR == 1 { print $2 }')" je
}

@test "code that does not fit the micro-op cache costs the front end" {
    local blocks=() i

    for ((i = 0; i < 400; i++)); do
        blocks+=("$((4096 + 64 * i)) $(printf '0f1f840000000000 %.0s' 1 2 3 4 5 6 7) e903000000")
    done
    run_of 'for (i = 0; i < 40000; i++) run(i % 400)' "${blocks[@]}" >code.run
    between 1.5 "$(per 40000 front_end <code.run)" 8
    between 0 "$(per 40000 front_end -o uop-cache=16384,fast-targets=2048 <code.run)" 1.2
}

@test "the causes add up to the cycles, and every view adds up to the total" {
    local view total

    pattern 40000 >random.run
    total=$(per 1 cycles <random.run)
    for view in functions lines stacks code; do
        between 0.999 "$(simulate -m icelake-server -v $view random.run |
            columns retiring front_end bad_speculation core memory |
            awk -v total="$total" '{ sum += $1 + $2 + $3 + $4 + $5 } END { print sum / total }')" 1.001
    done
}

@test "what-if removes one cause, or changes one setting as -o would" {
    ring "$CHASE" 2048 100000 >l2.run
    simulate -m icelake-server -v what-if -w l2-latency=30 l2.run | columns what_if cycles >rows
    between 480000 "$(awk '$1 == "all-hits" { print $2 }' rows)" 560000
    between 0.9999 "$(per "$(awk '$1 == "l2-latency=30" { print $2 }' rows)" cycles -o l2-latency=30 <l2.run)" 1.0001
    between 0 "$(pattern 40000 | simulate -m icelake-server -v what-if | columns what_if cycles |
        awk '$1 == "perfect-prediction" { print $2 / 40000 }')" 2.5
}

@test "several CPUs share a pass, and get what each would alone" {
    pattern 1000 >pattern.run
    same "$(simulate -m skylake,znver4 -v total pattern.run | tail -n +2)" \
        "$(simulate -m skylake -v total pattern.run | tail -n 1 && simulate -m znver4 -v total pattern.run | tail -n 1)"
}

@test "where the libraries were loaded changes no figure" {
    [[ $(uname -m) == x86_64 ]] || skip 'the model is of an x86 core'
    trace -aq -m haswell sort "$ROOT/Makefile" | disasm >here.run
    awk -F'\t' -v OFS='\t' '$1 ~ /^[0-9]+$/ && $5 ~ /libc/ { $2 = sprintf("%.0f", $2 - 4096 * 1001) } 1' \
        here.run >there.run
    run -1 cmp -s here.run there.run
    simulate -m haswell -v total here.run >figures
    [[ -s figures ]]
    simulate -m haswell -v total there.run | cmp - figures
}

@test "a second thread changes no byte" {
    run_of 'for (i = 0; i < 400000; i++) { run(0); run(1 + random(2)); if (i % 49999 == 9) mark("T" i % 3) }' "${TEST[@]}" >long.run
    cmp <(simulate -m skylake,znver4 -o threads=1 long.run) <(simulate -m skylake,znver4 -o threads=2 long.run)
    same "$(per 1 threads -o threads=2 <long.run)" 3
}

@test "only the calls of the counted function count, and the rest warms the caches" {
    COUNTED=f run_of 'for (i = 0; i < 200; i++) run(0, 2^30 + 64 * i)
        mark("["); for (i = 0; i < 200; i++) run(0, 2^30 + 64 * i); mark("S1"); mark("]"); mark("S1")' "$LOAD" >warm.run
    same "$(simulate -m znver3 -v total warm.run | columns instructions l1_misses pages system_calls counted)" '600 0 0 1 f'
}

@test "each thread has a core of its own, and what cannot be seen is said" {
    run_of 'for (t = 0; t < 4; t++) { mark("T" t % 2); for (i = 0; i < 100; i++) run(0, 2^30 + 64 * i) } mark("U")' "$LOAD" >two.run
    same "$(simulate -m znver3 -v total two.run | columns threads l1_misses assumes)" '2 200 kernel threads subnormals'
    contains "$(simulate -m skylake -v total two.run | columns assumes)" untimed-caches
}

@test "every x86 core with a model of its own has its own caches" {
    local cpus

    cpus=$(simulate -l | columns cpu arch model | awk '$2 == "x86_64" && $1 == $3 { print $1 }' | paste -sd ,)
    ring "$LOAD" 16 100 | simulate -m "$cpus" -v total | columns cpu assumes >rows
    between 20 "$(wc -l <rows)" 100
    empty "$(grep generic-caches rows)"
}

@test "a run that was cut off gives figures for its part, and the status 2" {
    ring "$LOAD" 16 5000 | head -n -4 >cut.run
    run -2 --separate-stderr simulate -m znver3 -v total cut.run
    contains "$stderr" 'cut off'
    contains "$(columns instructions assumes <<<"$output")" '12000 partial'
}

@test "a bad event is refused with its line" {
    ring "$LOAD" 16 10 >good.run
    sed '/^events/ { n; s/^/5/ }' good.run >bad.run
    run -2 simulate -m znver3 bad.run
    contains "$output" 'bad.run:10: an event names a block that the stream has not given'
    sed '/^events/ { n; s/$/!/ }' good.run >bad.run
    run -2 simulate -m znver3 bad.run
    contains "$output" 'bad.run:10: the character 0x21 is no event'
}

@test "a saved run reads the same with CRLF and a BOM" {
    ring "$LOAD" 16 3000 >clean.run
    same "$({ printf '\xef\xbb\xbf' && sed 's/$/\r/' clean.run; } | simulate -m znver3)" "$(simulate -m znver3 clean.run)"
}

@test "options for the other kind of input are refused" {
    ring "$LOAD" 16 10 >small.run
    run -2 simulate -L small.run
    contains "$output" 'this is a whole run'
    run -2 simulate -v timeline small.run
    contains "$output" 'a whole run has no view timeline'
    run -2 simulate -m znver3 -o l2-size=0 small.run
    contains "$output" '-o l2-size takes a number from 1 to'
    disasm "$EXAMPLES/loop.s" >loop.tsv
    run -2 simulate -v stacks loop.tsv
    contains "$output" 'trace -a'
    run -2 simulate -w l2-size=1 loop.tsv
    contains "$output" 'trace -a'
}

@test "tags, events and the choice of stretches keep their laws" {
    run-laws
}

@test "every column and every setting of a whole run is in the manual" {
    local word

    ring "$LOAD" 16 10 | simulate -m znver3 | grep '^cpu' | tr '\t' '\n' | sort -u >words
    sed -n 's/.*X(PARAM_[A-Z0-9_]*, "\([a-z0-9_]*\)".*/\1/p' "$ROOT/lib/model/run_params.h" | tr _ - >>words
    between 80 "$(wc -l <words)" 200
    while read -r word; do
        grep -qw -- "$word" "$ROOT/man/uopkit-whole-runs.7" || { echo "$word is missing" && false; }
    done <words
}
