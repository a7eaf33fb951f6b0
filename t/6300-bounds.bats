#!/usr/bin/env bats
# How many cycles, and why.
# shellcheck disable=SC2016 # assembly
load helper
load effects

# of_case NAME CPU
of_case() {
    disasm "$CASES/$1.s" "${@:3}" | simulate -m "$2" | columns cycles_per_iteration
}

# of_kernel FUNCTION VIEW COLUMN...: a loop of kernel.c, as gcc -O2 compiles it, on Zen 4.
of_kernel() {
    gcc -O2 -S -o - "$EXAMPLES/kernel.c" | disasm -l | simulate -m znver4 -v "$2" |
        awk -v name="$1:" 'NR == 1 || index($1, name) == 1' | columns "${@:3}"
}

@test "the cases about cycles give their right answers" {
    same "$(of_case carry_across_inc skylake)" 3
    same "$(of_case carry_across_inc znver4)" 3
    same "$(of_case zero_idiom_adl alderlake)" 1
    same "$(of_case pop_chain skylake)" 2
    same "$(of_case store_forward znver4)" 12
    same "$(of_case zero_register cortex-a57 -t aarch64)" 5
}

@test "a locked add takes 8 cycles on Zen 4, wherever its prefix stands" {
    same "$(head -n 1 "$CASES/prefixes.s" | disasm | simulate -m znver4 | columns cycles_per_iteration)" 8
    same "$(head -n 3 "$CASES/prefixes.s" | disasm | simulate -m znver4 | columns cycles_per_iteration)" 16
}

@test "slots that wide instructions leave unused count as the dispatch limit" {
    # Three micro-ops, one and one fill five of the six slots, and the next pair needs three.
    local three='ldp q0, q1, [x9]; add x0, x1, 1; add x2, x1, 1'
    same "$(TARGET=aarch64 verdict neoverse-v2 "$three" -L)" '1 dispatch'
}

@test "gcc's FNV-1a takes 4 cycles, bound by its xor and multiply" {
    same "$(of_kernel fnv1a summary cycles_per_iteration bound)" '4 register-recurrence'
    same "$(of_kernel fnv1a critical latency text | cut -d ' ' -f 1,2 | xargs)" '1 xorq 3 imulq'
}

@test "gcc's strict dot product is bound by its additions" {
    same "$(of_kernel dot summary cycles_per_iteration bound)" '3 register-recurrence'
    same "$(of_kernel dot critical text | cut -d ' ' -f 1)" addsd
}

@test "gcc's prefix sum takes 12 cycles, bound through memory" {
    same "$(of_kernel prefix_sum summary cycles_per_iteration bound)" '12 memory-recurrence'
    contains "$(of_kernel prefix_sum critical through distance)" 'memory 1'
}

@test "gcc's copy has no recurrence through memory" {
    same "$(of_kernel copy summary cycles_per_iteration)" 1
    same "$(of_kernel copy bounds limit | grep recurrence)" register-recurrence
}

@test "the steady state is the same whatever -i is" {
    for cpu in skylake znver4 atom; do
        for code in 'imul %rax, %rax; divss %xmm1, %xmm0' 'add %rax, (%rdi); pop %rbx; jne 1b' \
            "$(repeated 7 'lea 1(%rax), %rbx')"; do
            for iterations in 1 2 7 100 100000; do
                cycles "$cpu" "$code" -i "$iterations"
            done >all
            same "$(uniq -c all | awk '{ print $1 }')" 5
        done
    done
}

@test "it is the pace of a long run" {
    view summary haswell 'mov (%rdi), %rax; imul %rax, %rax; mov %rax, (%rdi); divss %xmm1, %xmm0' -i 100000 |
        columns total_cycles cycles_per_iteration | awk '{ exit !($2 > 1 && ($1 / 1e5 - $2) ^ 2 < 1e-6) }'
}

@test "also where a call makes the iterations retire in bursts" {
    view summary alderlake "$(repeated 3 'cmp %rbp, %rdi; je 2f'); call f; 2: add \$1, %rbx; jne 1b" -i 100000 |
        columns total_cycles cycles_per_iteration | awk '{ exit !($2 > 1 && ($1 / 1e5 / $2 - 1) ^ 2 < 1e-4) }'
}

@test "the bound is a port, dispatch, the front end or a recurrence, with the pace once it is lifted" {
    lifted() {
        view summary skylake "$1" | columns cycles_per_iteration bound lifted_cycles lifted_bound
    }
    same "$(lifted "$(repeated 4 'imul $3, %rax, %rbx'); jne 1b")" '4 SKLPort1 1.25 dispatch'
    same "$(lifted "$(repeated 11 nop); jne 1b")" '3 dispatch 2 uop-cache'
    same "$(lifted 'movabs $0x1122334455667788, %rax')" '0.625 predecode 0.25 SKLPort0156'
    same "$(lifted 'imul %rax, %rax; shl %rbx; shl %rbx')" '3 register-recurrence 2 register-recurrence'
}

@test "a mere counter is not blamed if another limit is as large" {
    same "$(verdict skylake 'mov %eax, (%rdi); add $4, %rdi; jne 1b')" '1 SKLPort4'
    same "$(verdict skylake 'add $4, %rdi')" '1 register-recurrence'
}

@test "bounds lists each limit, slowest first, and both kinds of recurrence" {
    view bounds haswell 'addq $1, (%rdi); imul %rax, %rax; jne 1b' |
        columns limit kind cycles binding lifted_cycles >limits
    same "$(head -n 2 limits)" $'memory-recurrence recurrence 6 1 3\nregister-recurrence recurrence 3 0 6'
    sort -c -s -k 3,3gr limits
}

@test "ports that only together are a limit are named by their group" {
    same "$(limit SBPort015 sandybridge "$(repeated 3 'lea 1(%rax), %rbx; cqto')")" 2
}

@test "a group of ports with several names gets its label" {
    same "$(verdict znver4 "$(repeated 4 'vmulpd %ymm0, %ymm1, %ymm2'); jne 1b")" '2 Zn4FPFMul01'
}

@test "a window that is too small is named when no limit explains the pace" {
    rows 'processor;;micro_op_buffer;8' >small.tsv
    contains "$(verdict skylake 'vdivpd %ymm0, %ymm1, %ymm2; vsqrtps %xmm2, %xmm2; nop; nop; nop; nop; nop; nop' -p small.tsv)" window
}

@test "or the time that a call is taken to last, if the loop has one" {
    same "$(view summary skylake "call f; $(repeated 20 nop); jne 1b" -o call-latency=100 | columns bound)" call-latency
    same "$(view summary skylake "call f; $(repeated 20 nop); jne 1b" -o call-latency=1 | columns bound)" dispatch
    same "$(TARGET=aarch64 view summary cortex-a55 'bl f; add x0, x0, 1' -o call-latency=100 | columns bound)" call-latency
}

@test "the critical chain goes through registers, flags or memory, and adds up to the pace" {
    chain() {
        view critical haswell "$1" | columns index latency through on distance | xargs -d '\n' printf '%s|'
    }
    same "$(chain 'imul %rax, %rbx; nop; lea 1(%rbx), %rax')" '0 3 register RBX 0|2 1 register RAX 1|'
    same "$(chain 'adc $1, %rax; dec %rsi; adc $1, %rbx')" '0 2 flags carry 0|2 2 flags carry 1|'
    same "$(chain 'add -8(%rdi), %rax; mov %rax, (%rdi); add $8, %rdi')" \
        '0 6 register RAX 0|1 0 memory  1|'
    same "$(view critical haswell 'mov %rax, %rbx' | wc -l)" 1
}

@test "an in-order core has bounds and a chain too" {
    same "$(view summary atom 'imul %eax, %eax; nop' | columns cycles_per_iteration bound)" '5 register-recurrence'
    export TARGET=aarch64
    same "$(view summary cortex-a55 'fmul d0, d0, d1; add x1, x1, 1' |
        columns cycles_per_iteration bound lifted_cycles)" '4 register-recurrence 1'
}

@test "its stalls are a limit of their own, with the chain that causes them" {
    export TARGET=aarch64
    code='ldr d1, [x0]; fmul d2, d1, d1; str d2, [x1]'
    same "$(view summary cortex-a55 "$code" | columns bound)" in-order
    view summary cortex-a55 "$code" | columns cycles_per_iteration lifted_cycles | awk '{ exit !($2 > 0 && $2 < $1 / 2) }'
    same "$(view critical cortex-a55 "$code" | columns through | xargs)" 'register register order'
}

@test "results are written in order there, which is a step of the chain" {
    export TARGET=aarch64
    code='ldrb w3, [x0], 1; eor x2, x2, x3; mul x2, x2, x4'
    same "$(view critical cortex-a55 "$code" | columns latency | awk '{ sum += $1 } END { print sum }')" \
        "$(cycles cortex-a55 "$code")"
}

@test "the slowest cycle of a random graph is found" {
    recurrence
}
