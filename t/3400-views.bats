#!/usr/bin/env bats
# The tables behind llvm-mca's views. Jaguar dispatches two micro-ops a cycle, to two ALUs, and its
# 32-bit multiply takes three cycles.
load helper
load simulate

view() { simulate -L -m btver2 -v "$@"; }
chain() { code 'imul %eax, %eax' 'add %eax, %ebx'; }

@test "info gives the model's figures, the encoding and the barriers" {
    same "$(code 'add (%rdi), %eax' mfence | view info |
        columns opcode uops latency rthroughput may_load bypass_latency bytes size store_barrier)" \
        $'ADD32rm 1 4 1 1 1 0307 2 0\nMFENCE 1 1 1 1 1 0faef0 3 1'
    same "$(code 'div %ecx' | view info | columns resources)" "JALU1 JALU01 JDiv[25]"
}

@test "info shows a latency from a comment, but not with -L" {
    code '# LLVM-MCA-LATENCY 7' 'add %eax, %ebx' >hinted.tsv
    same "$(view info hinted.tsv | columns latency)" 1
    same "$(simulate -m btver2 -v info hinted.tsv | columns latency)" 7
}

@test "resources lists units and groups, with their buffers" {
    same "$(code nop | view resources | columns resource units buffer members | grep JALU)" \
        $'JALU0 1 -1 \nJALU1 1 -1 \nJALU01 2 20 JALU0 JALU1'
}

@test "pressure is as simulated, and static-pressure is spread evenly" {
    code 'add %eax, %ebx' 'xor %ecx, %ecx' >two.tsv
    same "$(view pressure -i 1 two.tsv | columns index resource cycles | grep '^[01]')" $'0 JALU1 1\n1  0'
    same "$(view static-pressure two.tsv | columns index resource cycles spread | grep '^[01]')" \
        $'0 JALU0 0.5 even\n0 JALU1 0.5 even\n1  0 even'
}

@test "the timeline stamps each stage, within its limits" {
    stamps() { chain | view timeline -o "$1" | columns iteration dispatched ready issued executed retired; }
    same "$(stamps timeline-iterations=2)" $'0 0 0 1 4 5\n0 0 4 4 5 6\n1 1 4 4 7 8\n1 1 7 7 8 9'
    same "$(stamps timeline-cycles=1)" $'0 0 0   \n0 0    '
}

@test "waits averages the timeline, for each instruction and for all" {
    same "$(chain | view waits -i 2 | columns index executions queue_wait ready_wait retire_wait buffer_size)" \
        $'0 2 2 0.5 0 20\n1 2 5 0 0 20\n 2 3.5 0.25 0 '
}

@test "each stall has its cause" {
    stalls() { view stalls "$@" | columns stall cycles | awk '$2 { print $1 }'; }
    same "$(chain | stalls)" SCHEDQ
    same "$(chain | stalls -o register-file=4)" RAT
    same "$(code 'mov (%rax), %rax' | stalls -o load-queue=2)" LQ
    same "$(code 'mov %eax, (%rdi)' | stalls -o store-queue=1)" SQ
    same "$(code 'div %ecx' 'xor %esi, %esi'{,,,,,,} | stalls)" RCU
}

@test "each histogram accounts for every cycle and every instruction" {
    total=$(chain | view summary -i 100000 | columns total_cycles)
    for name in dispatch scheduler retire; do
        same "$(chain | view $name -i 100000 | awk 'NR > 1 { c += $4; n += $3 * $4 } END { print c, n }')" \
            "$total 200000"
    done
}

@test "queues and rob tell how full they got" {
    same "$(chain | view queues | columns queue maximum size)" $'JALU01 20 20\nJFPU01 0 18\nJLSAGU 0 12'
    same "$(chain | view rob -i 2 | columns rob_size rob_maximum)" "64 4"
    [[ $(code 'fnsave (%rax)' | simulate -L -m haswell -v rob | columns rob_average) != -* ]]
}

@test "registers counts mappings and eliminated moves" {
    same "$(code 'xor %eax, %eax' 'mov %eax, %ebx' 'mov %ecx, %edx' | view registers -i 3 |
        columns register_file mappings optimizable_moves eliminated_moves zero_moves)" \
        $'all 3 0 0 0\nJFpuPRF 0 0 0 0\nJIntegerPRF 3 6 3 3'
}

@test "bottleneck and sequence tell registers, memory and resources apart" {
    causes() { view bottleneck "$@" | columns percent cause resource | awk '$1 > 40 { print $NF }' | xargs; }
    steps() { view sequence "$@" | columns dependency on | tail -n +2 | sort -u; }
    same "$(chain | causes)" "pressure data register"
    same "$(chain | steps)" "register EAX"
    code 'add %eax, (%rdi)' >memory.tsv
    same "$(causes -o alias=1 memory.tsv)" "pressure data memory"
    same "$(steps -o alias=1 memory.tsv)" "memory "
    code 'vhaddps %xmm0, %xmm0, %xmm1' >port.tsv
    same "$(causes port.tsv)" "pressure resources JFPA JFPU0"
    same "$(steps port.tsv)" "resource JFPA"
    empty "$(code nop | causes)$(code nop | steps)"
}
