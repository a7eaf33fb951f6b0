#!/usr/bin/env bats
# trace finds the paths that ran and leaves the program alone; disasm reads its table.
load helper

setup_file() {
    [[ $(uname -m) == x86_64 ]] || return 0
    cc -O2 -pthread -o "$BATS_FILE_TMPDIR/subject" "$DATA/trace/subject.c"
    cc -O2 -g -o "$BATS_FILE_TMPDIR/branchy" "$EXAMPLES/branchy.c"
}

can_trace() {
    [[ $(uname -m) == x86_64 ]] || skip "trace needs x86-64"
    PATH=$BATS_FILE_TMPDIR:$PATH
    export TMPDIR=$PWD
}
hottest() { disasm "${@:2}" | columns "$1" | sed -n 1p; }
await() {
    for _ in {1..1000}; do
        [[ ! -e $1 ]] || return 0
        sleep 0.02
    done
    false
}

@test "random nests of loops are cut into their trips, wherever the bursts start" {
    run -0 "$BUILD/t/trips" cut 300
    ((${output% paths} > 300))
}

@test "random branches and far loads are marked, and regular ones are not" {
    same "$("$BUILD/t/trips" hazards 100)" 'always: -
period 7: -
coin: unpredictable
copy of the coin: -
small table: -
large table: scattered
bytes in a row: -
column: stride'
}

@test "bytes in a row are not marked when each burst sees only a few of them" {
    for trips in 2 3 4; do
        same "$("$BUILD/t/trips" hazards "$trips" | tail -n 4)" 'small table: -
large table: scattered
bytes in a row: -
column: stride'
    done
}

@test "a branch with a short pattern is not marked, however little of it each burst shows" {
    same "$("$BUILD/t/trips" patterns 220)" 'marked: 0 patterns, 220 coins'
}

@test "a loop's paths go through its callee, with the weights that its data gives" {
    can_trace
    trace -t 3 branchy 10000 | disasm >run.tsv
    columns region function taken text <run.tsv | grep '^digest:loop@[0-9a-f]* mix 1 ret'
    # On a busy machine there are few bursts, and all may miss the rare path.
    columns region weight share <run.tsv | uniq | awk '/^digest:loop/ { weight[++n] = $2; share += $3 }
        END { exit !(n <= 2 && weight[1] > 0.9 && weight[2] < 0.1 && share > 20) }'
    contains "$(columns source <run.tsv)" branchy.c:9
    contains "$(simulate -m skylake run.tsv | columns region instructions error)" digest:loop@
}

@test "threads, children and exec are followed, and a blocked SIGTRAP stays blocked" {
    can_trace
    same "$(trace -t 3 -o run.tsv sh -c 'subject thread; echo after')" $'blocked 1\nafter'
    contains "$(hottest region run.tsv)" :loop@
    contains "$(disasm run.tsv | columns text | sed -n 1,5p)" imul
}

@test "stripped and generated code only lack names" {
    can_trace
    strip -o bare "$BATS_FILE_TMPDIR/subject"
    trace -t 3 ./bare 30000000 >run.tsv
    contains "$(hottest region <run.tsv)" bare:loop@
    same "$(disasm run.tsv | columns file_address)" "$(columns file_address <run.tsv)"
    same "$(trace -t 3 subject generated | disasm | grep ^generated:loop | cut -f 4 | xargs)" \
        '480fafc0 48ffcf 75f7'
}

@test "hot code in no loop gets regions too" {
    can_trace
    same "$(trace -t 3 subject recurse | hottest function)" recurse
}

@test "output, input and the exit status are the command's own" {
    can_trace
    run -0 --separate-stderr trace -o run.tsv sh -c 'cat; subject 9000000; echo oh >&2; exit 7' <<<hello
    same "$output" hello
    same "$stderr" $'oh\ntrace: warning: sh exited with status 7'
    contains "$(columns run <run.tsv | uniq)" exit=7
    run -0 --separate-stderr trace -q sh -c 'echo dropped; kill -USR1 $$'
    contains "$stderr" 'was ended by signal 10'
    [[ $output == region* && $output != *dropped* ]]
    same "$(trace -o run.tsv grep -E 'Sig(Blk|Ign)' /proc/self/status 2>/dev/null)" \
        "$(grep -E 'Sig(Blk|Ign)' /proc/self/status)"
}

@test "the command's output is kept in a private file, unless it is empty or -q is given" {
    can_trace
    trace true >/dev/null
    trace -q echo dropped >/dev/null
    run -2 trace -a -m no-such-cpu true
    run -0 --separate-stderr trace echo kept
    contains "$stderr" "output is in $(echo "$PWD"/trace-output.*)"
    same "$(cat trace-output.*) $(stat -c %a trace-output.*)" 'kept 600'
    same "$(trace -q -o run.tsv echo dropped)$(head -c 6 run.tsv)" region
}

@test "a command that cannot be run leaves no file for its output" {
    can_trace
    for _ in {1..20}; do run -2 trace ./absent; done
    contains "$output" 'cannot run ./absent'
    empty "$(compgen -G 'trace-output.*')"
}

@test "-o replaces a file only with a whole table, and never a program or an input" {
    can_trace
    mkdir here && cd here
    echo old >old.tsv
    cp "$BATS_FILE_TMPDIR/subject" .
    run -2 trace -o old.tsv ./typo
    run -2 trace -o old.tsv -s absent ./subject 1
    run -2 trace -o old.tsv cat ./old.tsv
    contains "$output" 'old.tsv: the command uses this file'
    run -2 trace -o subject sh -c './subject 1'
    contains "$output" 'subject: this is a program'
    cmp subject "$BATS_FILE_TMPDIR/subject"
    same "$(cat old.tsv)" old
    chmod 640 old.tsv && ln -s old.tsv link
    trace -o link true
    same "$(head -c 6 old.tsv) $(stat -c %a old.tsv) $(echo *)" 'region 640 link old.tsv subject'
}

@test "programs with random calls, signals, threads and children see what they see untraced" {
    can_trace
    cc -O2 -pthread -o witness "$DATA/trace/witness.c"
    # With little time for steps there are more samples in system calls.
    for seed in 1 2 3 4; do
        trace -t "0.$((seed * 2))" -o run.tsv ./witness $seed >traced
        ./witness $seed | diff - traced
        contains "$(columns run <run.tsv | uniq)" exit=0
    done
    contains "$(cat traced)" 'stopped by 19'
}

@test "an ignored signal that comes while one thread is held does not wake another" {
    can_trace
    # trace(1) admits a few microseconds in each sample. Without care, most of the 40 would.
    (($(trace -t 1 -o run.tsv subject bystander) < 8))
}

@test "trace ends with the command, and a child that outlives it finishes its write" {
    can_trace
    trace -q subject orphan >run.tsv 2>errors 3>&-
    [[ ! -e whole && ! -e short && -s run.tsv ]]
    touch stop
    await whole
}

@test "^Z stops trace once the command has stopped, and fg brings both back" {
    can_trace
    cat >job <<'END'
set -m
trace -t 0.5 -o run.tsv subject until-told &
until [[ -e begun ]]; do sleep 0.02; done
kill -TSTP -- -$!
wait $!
echo "$(($? > 128)) $(ls suspended)"
touch stop
fg >/dev/null
echo "$? $(ls ended)"
END
    same "$(timeout 60 bash job 2>/dev/null)" $'1 suspended\n0 ended'
}

@test "time asleep and in the kernel is stated" {
    can_trace
    run -0 trace sleep 0.2
    [[ $output =~ asleep=[1-9] ]]
    run -0 trace -t 0.3 dd if=/dev/zero of=/dev/null bs=4M count=1000
    [[ $output =~ kernel=[1-9] ]]
}

@test "the one loop of 200 short threads has their time, and is no flat profile" {
    can_trace
    trace -t 1 subject crowd | columns share run | sed -n 1p >first
    awk '{ split($2, user, "="); exit !($1 > 0.6 * user[2] && user[2] > 20) }' first
    [[ $(cat first) != *flat* ]]
}

@test "a late phase has its samples, however little time there is for steps" {
    can_trace
    trace -t 0.05 sh -c 'subject recurse; subject recurse; subject 200000000' | disasm >run.tsv
    columns function instruction_share <run.tsv |
        awk '{ sum[$1] += $2 } END { exit !(sum["spin"] > 10 && sum["recurse"] > 1) }'
}

@test "arithmetic on subnormal numbers is a hazard" {
    can_trace
    trace -t 0.5 subject decay 1e-40 | disasm | columns hazard assumes text | grep mulss >tiny
    contains "$(cat tiny)" 'subnormal subnormals mulss'
    trace -t 0.5 subject decay 1e-10 | disasm | columns hazard assumes text | grep mulss >small
    [[ $(cat small) != *subnormal* ]]
}

@test "a program that cannot be looked at is an error that names the cause" {
    can_trace
    local unprivileged=()
    ((EUID != 0)) || unprivileged=(setpriv --bounding-set -sys_ptrace)
    run -2 "${unprivileged[@]}" trace subject no-dumps
    contains "$output" 'could not be seen: a program that ran is set-user-ID or has turned off core'
}

@test "the command goes on when trace is killed" {
    can_trace
    for signal in TERM KILL; do
        rm -f begun stop ended
        trace -s spin -o run.tsv subject until-told 2>errors 3>&- &
        await begun
        kill -$signal $!
        wait $! || true
        touch stop
        await ended
    done
}

@test "-s records exactly one call, callees included" {
    can_trace
    for n in 100 300; do trace -s spin subject $n | disasm >$n.tsv; done
    same "$(columns region repeat <100.tsv | uniq)" 'spin once'
    same "$(grep -c imul 100.tsv) $(grep -c imul 300.tsv)" '100 300'
    same "$(columns taken text <100.tsv | tail -n 1)" '1 retq'
    cycles=$(simulate -m skylake -i 1 100.tsv | columns total_cycles)
    same $(($(simulate -m skylake -i 1 300.tsv | columns total_cycles) - cycles)) 800
}

@test "-s finds library functions, and steps unseen over signals, flags and string instructions" {
    can_trace
    same "$(trace -s strtol subject 5 | hottest region)" strtol
    same "$(trace -s strcmp subject 5 | hottest region)" strcmp
    same "$(trace -s awkward -o run.tsv subject awkward)" 'changes 0, handled 101'
    same "$(disasm run.tsv | grep -c 'rep stos')" 1
    contains "$(disasm run.tsv | columns function)" handle
}

@test "what cannot be traced is an error that names the cause" {
    can_trace
    run -2 trace ./absent
    contains "$output" 'cannot run ./absent: No such file'
    run -2 trace -s spim subject 1
    contains "$output" 'has a function spim (did you mean spin'
    run -2 trace -s awkward subject 1
    contains "$output" 'awkward was never called'
    run -2 trace -s spin subject 9000000
    contains "$output" 'had not returned after 2000000 instructions'
    ASAN_OPTIONS=detect_leaks=0 run -2 subject no-ptrace trace true
    contains "$output" 'ptrace is forbidden'
}

table() { printf '%s\n' 'region address bytes file file_address taken share length' "$@" | tr ' ' '\t'; }

@test "disasm needs no traced file, and takes no names from one that has changed" {
    run -0 --separate-stderr disasm < <(table 'loop@5 4101 75fe /absent/a.out 5 1 99 1')
    same "$(columns region text taken share alignment <<<"$output")" 'a.out:loop@5 jne 0x5 1 99 4096'
    contains "$stderr" '/absent/a.out cannot be read'
    run -0 disasm < <(table "loop@5 4101 75fe $BUILD/bin/disasm 5 1 99 1")
    contains "$output" 'has changed'
}

@test "a bad or missing row of a trace makes its region an error, and spares the others" {
    run -2 --separate-stderr disasm < <(table 'a 0x1 90     1' 'b 1 9090     1' 'c 1 90     1' 'd 1 90     2')
    same "$(columns region error <<<"$output")" 'a address must be a whole decimal number, not "0x1"
b bytes must be one instruction, not "9090"
c 
d 
d the trace has 1 of the 2 rows of d'
    contains "$stderr" stdin:3:
}

@test "a trace that a spreadsheet saved with a title, quotes or commas is refused by its name" {
    for change in '1i Sheet 1' 's/[^\t]*/"&"/g' 's/\t/,/g'; do
        run -2 disasm < <(table 'a 1 90     1' | sed "$change")
        contains "$output" 'this looks like a trace, whose first line must be its header'
    done
}
