#!/usr/bin/env bats
# measure: what it runs, what it refuses, and its statistics on a fake clock.
# shellcheck disable=SC2016 # assembly and backquotes in single quotes
load helper
load measure

needs_x86() {
    [[ $(uname -m) == x86_64 ]] || skip 'the code is for x86-64'
}

# lengths ADDRESS CODE: what measure-loops says of a loop, to which it adds the counter.
lengths() {
    measure-loops "$1" "$(echo "${2/1:/1: movl 0x200000, %r15d; leal 1(%r15), %r15d; movl %r15d, 0x200000;}" |
        disasm | columns bytes | tr -d '\n')"
}

@test "the figure is the slope, whatever the clock does" {
    for scenario in quiet counter drifting interrupted; do
        same "$scenario $(measure-sampler "$scenario")" "$scenario 2.50 0.0"
    done
    same "$(measure-sampler mispredicted)" '2.50 0.0'
}

@test "samples from a shared core are not counted" {
    for scenario in shared-at-first shared-later stalled-at-first mostly-shared; do
        same "$scenario $(measure-sampler "$scenario")" "$scenario 2.50 0.0"
    done
}

@test "gauges that read too fast for a moment do not make the core look shared ever after" {
    same "$(measure-sampler fluke)" '2.50 0.0'
}

@test "a core that is never quiet gives no figure" {
    same "$(measure-sampler always-shared)" busy
    same "$(measure-sampler always-halved)" busy
}

@test "a figure from a throttled core has a spread that reaches the true one" {
    same "$(measure-sampler throttled)" '3.12 0.6'
}

@test "code that varies has a spread" {
    read -r _ spread < <(measure-sampler jittery)
    [[ $spread == 0.[2-6] ]]
}

@test "of several rounds the second fastest counts, and the slower ones show in the spread" {
    same "$(measure-sampler 2.01 2.00)" '2.00 0.01 agree'
    same "$(measure-sampler 2.9 1.7 2.0 2.6 2.3)" '2.00 0.60 differ'
}

@test "a loop keeps its bytes, has one place at all lengths, and makes the trips that are counted" {
    needs_x86
    same "$(lengths 0x40103b '1: add (%rdi), %eax; add $4, %rdi; cmp %rdi, %rsi; jne 1b')" \
        "$(printf '%s counted kept\n' 2048 1536 1024 512)"
}

@test "counted loops of random shapes make their trips" {
    needs_x86
    RANDOM=13
    up=(ne b be l le) down=(ne a ae g ge) sizes=(1 2 4 8)
    for ((i = 0; i < 16; i++)); do
        step=$((1 + RANDOM % 9)) scale=${sizes[RANDOM % 4]} way=$((RANDOM % 5))
        case $((i % 4)) in
        0) control="add \$$step, %rax; cmp %rcx, %rax; j${up[way]}" ;;
        1) control="sub \$$step, %rax; cmp %rcx, %rax; j${down[way]}" ;;
        2) control="add \$$step, %rsi; add %r8, %rdi; cmp %rsi, %rcx; j${down[way]}" ;;
        3) control="mov %rdx, %rax; lea $step(%rdx), %rdx; dec %ecx; jnz" ;;
        esac
        code="1: mov (%rsi,%rax,$scale), %bl; mov %bl, (%rdi,%rax); $control 1b"
        echo "$code"
        same "$(lengths "$RANDOM" "$code" | cut -d' ' -f 2- | uniq -c | xargs)" '4 counted kept'
    done
}

@test "loops that end on their data get a string, a list or a number of that length" {
    needs_x86
    for code in '1: inc %rdi; cmpb $0, (%rdi); jne 1b' '1: add $4, %rdi; cmp %esi, (%rdi); jl 1b' \
        '1: add 8(%rdi), %rax; mov (%rdi), %rdi; test %rdi, %rdi; jne 1b' '1: inc %eax; shr %rdi; jne 1b' \
        '1: add $16, %rdi; movdqa (%rdi), %xmm1; pcmpeqb %xmm0, %xmm1; pmovmskb %xmm1, %eax; test %eax, %eax; je 1b' \
        '1: addl $1, -4(%rbp); mov -4(%rbp), %eax; cmp -8(%rbp), %eax; jl 1b'; do
        echo "$code"
        same "$(lengths 0 "$code" | cut -d' ' -f 2- | uniq -c | xargs)" '4 counted kept'
    done
}

@test "streams are shortened to stay in the first-level cache, and do not overlap" {
    needs_x86
    copy='1: movaps (%rsi,%rax), %xmm0; movaps %xmm0, (%rdi,%rax); add $64, %rax; cmp %rcx, %rax; jne 1b'
    same "$(lengths 0 "$copy" | head -n 1)" '175 counted kept'
}

@test "an inner branch that the data would send off the path is given another condition" {
    needs_x86
    same "$(lengths 0 '1: cmpb $0, (%rdi); jne 2f; inc %rdi; dec %rcx; jne 1b; 2:' | head -n 1)" \
        '2000 counted changed'
}

@test "every row gets the figure, and the other columns stay" {
    needs_x86
    disasm "$EXAMPLES/loop.s" >in.tsv
    measure -w 0 in.tsv >out.tsv
    same "$(head -n 1 out.tsv)" "$(head -n 1 in.tsv)"$'\tmeasured\tspread\tmeasure_error\tmeasured_cpu'
    same "$(mlr --tsv cut -x -f measured,spread,measure_error,measured_cpu out.tsv)" "$(<in.tsv)"
    same "$(columns measured spread measure_error <out.tsv | uniq | wc -l)" 1
    outcomes <out.tsv | all_ran 1
    same "$(measure -w 0 out.tsv | head -n 1)" "$(head -n 1 out.tsv)"
}

@test "compiled loops run, with their globals, at any level" {
    needs_x86
    cat >k.c <<'END'
extern int table[256], total;
extern float gain;
int look_up(const unsigned char *p, int n) { int s = 0; for (int i = 0; i < n; i++) s += table[p[i]]; return s; }
void scale(float *a, int n) { for (int i = 0; i < n; i++) a[i] = a[i] * gain + 0.5f; }
void divide(unsigned *a, unsigned d, long n) { while (n--) total += a[n] / d; }
long column(long **rows, long j, long n) { long s = 0; for (long i = 0; i < n; i++) s += rows[i][j]; return s; }
long double sum(const double *a, int n) { long double s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
END
    for flags in -O0 -O2 '-Os -fno-pic' '-O2 -fPIC'; do
        # shellcheck disable=SC2086 # several flags
        cc $flags -c k.c
        disasm -l k.o | measure -w 0 | outcomes | all_ran 5
    done
}

@test "a path through a call and a taken branch runs" {
    needs_x86
    printf '%s\n' '.type g,@function' 'g: add %rsi, %rax' ret '.size g,.-g' '.type f,@function' \
        'f: mov (%rbx), %rsi' 'test %rsi, %rsi' 'js 1f' 'call g' '1: add $8, %rbx' 'cmp %rbx, %rbp' \
        'jne f' ret '.size f,.-f' | as -o f.o
    disasm -l -P f.o | measure -w 0 | outcomes | all_ran 2
}

@test "a loop may end just before its own cold code" {
    needs_x86
    printf '%s\n' 'f: cmp (%rdi), %esi' 'jg 2f' '1: add $4, %rdi' 'cmp %rdi, %rdx' 'jne f' 'rep ret' \
        '2: inc %eax' 'jmp 1b' | disasm -l -P | measure -w 0 | outcomes | all_ran 2
}

@test "bad code costs only its region, and the error names the instruction" {
    needs_x86
    regions >in.tsv <<'END'
crash mov 0, %rax
divide xor %ecx, %ecx; div %ecx
undefined ud2
privileged hlt
trap int3
endless 1: inc %rax; jmp 1b
call 1: call puts; dec %rbx; jnz 1b
indirect 1: jmp *%rax; dec %rbx; jnz 1b
function add %rax, %rbx; ret
converges 1: sqrtsd %xmm0, %xmm0; ucomisd %xmm1, %xmm0; jnp 1b
x87 fld1
good add %rax, %rbx
END
    run -0 --separate-stderr measure -w 0 in.tsv
    same "$(outcomes <<<"$output" | sed 's/`\(callq\|jnp\) [^`]*`/`\1`/')" 'crash: `movq 0, %rax` reaches outside the memory that it was given
divide: `divl %ecx` divides by zero, or overflows a division
undefined: `ud2` is illegal on this CPU
privileged: `hlt` is privileged, or its address is misaligned or invalid
trap: `int3` traps
endless: the loop is endless: no branch leaves it on anything that changes
call: `callq` calls code that is not in the region
indirect: `jmpq *%rax` goes to an address that is not known
function: `retq` leaves the region, which is not a loop; disasm -l finds the loops
converges: `jnp` does not end the loop with any values that were tried
x87: the x87 stack overflows or runs empty, or its values leave the ordinary range
good: ran'
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" 'of 12 regions were not timed'
}

@test "a loop whose runs end early gets no figure that a core could not reach" {
    needs_x86
    regions <<<'table 1: movzbl (%rdi,%rax), %esi; mov %rax, %r8; add $1, %rax; cmpb $2, (%rcx,%rsi); jbe 1b' |
        measure -w 0 | columns measured measure_error | head -n 1 >result
    awk '{ exit !($1 + 0 > 0.3 || /no more time|too busy/) }' result
}

# point NAME SETUP: a point whose snippet has that set-up, in assembly.
point() {
    printf 'latency\t%s\t%s90909090c3\n' "$1" "$(disasm <<<"$2" | columns bytes | tr -d '\n')"
}

@test "a snippet can neither make a system call nor run for ever" {
    needs_x86
    {
        printf 'mode\tid\tsnippet\n'
        point mkdir 'movl $0x78, (%rdi); mov $0777, %esi; mov $83, %eax; syscall'
        point exit 'mov $231, %eax; mov $3, %edi; syscall'
        point endless '1: jmp 1b'
        point good 'inc %eax'
    } >in.tsv
    same "$(measure -w 0 in.tsv | outcomes id value error)" 'mkdir: the snippet makes a system call
exit: the snippet makes a system call
endless: the snippet does not end within its time limit
good: ran'
    [[ ! -e x ]]
    same "$(echo syscall | disasm | measure | outcomes)" 'all: `syscall` is a system call'
}

@test "code for another architecture is an error" {
    echo 'add a0, a0, a1' | disasm -t riscv64 >in.tsv
    run -2 --separate-stderr measure in.tsv
    contains "$(outcomes <<<"$output")" 'it is code for riscv64, and this machine is'
    contains "$stderr" '1 of 1 regions are code for another architecture'
    run -2 measure <<<$'mode\ttriple\tsnippet\nlatency\tmips-linux\t00'
    contains "$output" 'it is code for mips-linux'
}

@test "a region that is cut short, malformed or too long is not timed" {
    needs_x86
    disasm "$EXAMPLES/loop.s" >in.tsv
    contains "$(sed '$d' in.tsv | measure | outcomes)" 'the stream has'
    contains "$(sed '3s/\t[^\t]*$//' in.tsv | { measure || true; } | outcomes)" 'malformed'
    contains "$(printf 'nop\nbogus\n' | { disasm || true; } | measure | outcomes)" 'a row is no instruction'
    printf '.rept 5000\nnop\n.endr\n' | disasm | measure >out.tsv
    same "$(columns measure_error <out.tsv | uniq -c | xargs)" '5000 it has more than 4096 instructions'
}

@test "llvm-exegesis's points are timed again, and those that cannot be say why" {
    needs_x86
    yaml2tsv "$EXAMPLES/r.yaml" | mlr --tsv filter '$opcode =~ "^AD[CD][36].r[ri]8?$"' 'then' put '$value = ""; $error = "old"' >in.tsv
    measure -w 0 in.tsv | outcomes id value error | all_ran "$(($(wc -l <in.tsv) - 1))"
    same "$(printf 'id\tmode\tsnippet\n1\tuops\t90\n2\tlatency\t\n3\tlatency\t90c3\n4\tlatency\t490FAFD2490FAFD24983C0FF75F2C3\n' | measure -w 0 | outcomes id value error)" \
        '1: only latency and inverse_throughput can be timed
2: it has no snippet to run
3: its snippet does not end in four copies of its instructions
4: ran'
}

@test "an interrupt keeps whole rows" {
    snippets >in.tsv
    mkfifo rows
    measure -w 0 in.tsv >rows &
    {
        IFS= read -r header && IFS= read -r first
        kill -TERM $!
        printf '%s\n' "$header" "$first"
        cat
    } <rows >out.tsv
    (($(wc -l <out.tsv) > 1 && $(wc -l <out.tsv) < $(wc -l <in.tsv)))
    same "$(awk -F'\t' '{ print NF }' out.tsv | uniq | wc -l)" 1
    same "$(tail -c 1 out.tsv | od -An -c | xargs -0 | tr -d ' \n')" '\n'
}

@test "a timing names its CPU, and reaches the summary only for that one" {
    disasm -t x86_64 <<<'imul %rax, %rax' |
        mlr --tsv put '$measured = 3.01; $spread = 0.01; $measured_cpu = "icelake-server"' >in.tsv
    same "$(simulate -m znver4,icelake-server in.tsv | columns cpu measured spread | xargs)" \
        'znver4 icelake-server 3.01 0.01'
    same "$(disasm <<<nop | measure -w 0 | columns measured_cpu)" \
        "$(measure-cores /proc/cpuinfo /sys 0 | cut -d' ' -f 1 | sed 's/none//')"
}

@test "of a hybrid's cores the biggest that may be used are taken, and named" {
    printf 'vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 151\n' >cpuinfo
    mkdir -p intel/devices/cpu_core arm/devices/system/cpu/cpu{0,1,2,3}
    echo 0-3,8 >intel/devices/cpu_core/cpus
    same "$(measure-cores cpuinfo intel 2 3 4 7 8)" 'alderlake 2 3 8'
    same "$(measure-cores cpuinfo intel 4 7)" 'gracemont 4 7'
    printf 'processor\t: %d\nCPU implementer\t: 0x41\nCPU part\t: %s\n\n' 0 0xd05 1 0xd41 2 0xd44 3 0xd44 >cpuinfo
    for pair in 0=300 1=900 2=1000 3=1024; do
        echo "${pair#*=}" >"arm/devices/system/cpu/cpu${pair%=*}/cpu_capacity"
    done
    same "$(measure-cores cpuinfo arm 0 1 2 3)" 'cortex-x1 2 3'
    same "$(measure-cores cpuinfo arm 0)" 'cortex-a55 0'
}

@test "loops on thread-local data run, and those that load the x87 controls" {
    cat >tls.c <<'END'
__thread long total, table[64];
void count(volatile long *p, int n) { while (n--) { total += *p++; __asm__("" ::: "memory"); } }
void hist(unsigned char *p, int n) { for (int i = 0; i < n; i++) table[p[i] & 63]++; }
void cut(long *d, long double *s, int n) { for (int i = 0; i < n; i++) d[i] = s[i]; }
int main(void) {}
END
    cc -O2 -c tls.c && cc -O2 -o linked tls.c
    cc -O2 -fPIC -ftls-model=initial-exec -c -o shared.o tls.c
    disasm -l tls.o linked shared.o | measure -w 0 | outcomes | all_ran 9
}

@test "llvm-exegesis's annotations define registers and memory" {
    annotated() {
        { printf '# LLVM-EXEGESIS-%s\n' "${@:2}" && echo "$1"; } | disasm | measure -w 0 | outcomes | cut -d' ' -f 2-
    }
    divide='mov $1, %eax; xor %edx, %edx; divl'
    same "$(annotated "$divide %ecx" 'DEFREG RCX 7')" ran
    contains "$(annotated "$divide %ecx" 'DEFREG RCX 0')" 'divides by zero'
    contains "$(annotated "movd %xmm1, %ecx; $divide %ecx" 'DEFREG XMM1 500000000')" 'divides by zero'
    for address in 2097152 35184372088832; do # neither is in the shadow memory of ASan
        memory=('MEM-DEF m 4096 0000000500000000' "MEM-MAP m $address" "DEFREG RDI $(printf %x $address)")
        same "$(annotated "$divide 12(%rdi)" "${memory[@]}")" ran
        contains "$(annotated "$divide 8(%rdi)" "${memory[@]}")" 'divides by zero'
    done
    same "$(annotated nop 'MEM-MAP m 8192')" 'the annotation mem-map=m:8192 names memory that no MEM-DEF defines'
    contains "$(annotated nop 'DEFREG RCX seven')" 'needs a register and a hex number'
    contains "$(annotated nop 'DEFREG X0 7')" 'names no register'
    contains "$(annotated nop 'MEM-DEF m 4096 7' 'MEM-MAP m 100')" 'needs the address of a page'
    same "$(annotated nop 'MEM-DEF m 4096 7' 'MEM-MAP m 8192')" ran
}

@test "a point is in doubt if it is slower than another form of its instruction" {
    same "$(measure-siblings VMULPDZrr 2.25 VMULPDZrrk 0.5 VMULPDZrrkz 0.52 VMULPDZ256rr 1 VMULPDZrm 1 \
        ADD32rr 0.25 ADD64rr 0.5 ADD64mr 1 | xargs)" 'VMULPDZrr ADD64rr'
}
