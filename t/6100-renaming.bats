#!/usr/bin/env bats
# shellcheck disable=SC2016 # assembly
load helper
load effects

@test "a load fuses with its computation, and the halves of a store with each other" {
    same "$(slots skylake 'add (%rdi), %rax')" 1
    same "$(slots skylake 'mov %rax, (%rdi)')" 1
    same "$(slots skylake 'add %rax, (%rdi)')" 2
    same "$(slots znver4 'add %rax, (%rdi)')" 1
    same "$(slots skylake 'add (%rdi), %rax' -L)" 2
}

@test "an index splits a pair on Sandy Bridge, and later only one with three operands" {
    same "$(slots sandybridge 'add (%rdi,%rsi), %rax')" 2
    same "$(slots haswell 'add (%rdi,%rsi), %rax')" 1
    same "$(slots haswell 'vaddps (%rdi,%rsi), %ymm0, %ymm1')" 2
}

@test "an immediate with an address relative to RIP does not fuse" {
    same "$(slots skylake 'cmpl $1, x(%rip)')" 2
}

@test "a store with an index cannot use port 7" {
    same "$(cycles haswell 'mov (%rsi), %eax; mov 4(%rsi), %ebx; mov %eax, (%rdi)')" 1
    same "$(verdict haswell 'mov (%rsi), %eax; mov 4(%rsi), %ebx; mov %eax, (%rdi,%rcx)')" '1.5 HWPort23'
}

@test "a comparison fuses with a branch on the conditions that the core allows" {
    same "$(slots skylake 'cmp %rax, %rbx; jb 1b')" 1
    same "$(slots skylake 'cmp %rax, %rbx; js 1b')" 2
    same "$(slots skylake 'test %rax, %rbx; js 1b')" 1
    same "$(slots skylake 'dec %rax; jb 1b')" 2
    same "$(slots skylake 'cmp %rax, %rbx; nop; jb 1b')" 3
    same "$(slots skylake 'cmpl $1, (%rdi); jb 1b')" 2
    same "$(slots znver2 'dec %rax; jne 1b')" 2
    same "$(slots znver3 'dec %rax; jne 1b')" 1
}

@test "moves are eliminated from Ivy Bridge on, except where microcode has stopped it" {
    for pair in sandybridge=5 ivybridge=3 core-avx-i=3 haswell=3 skylake=3 icelake-client=5 \
        tigerlake=5 rocketlake=3 alderlake=3 lunarlake=3 znver2=3 znver4=3; do
        same "$pair $(cycles "${pair%=*}" 'imul %eax, %eax; mov %eax, %ebx; mov %ebx, %eax')" \
            "$pair ${pair#*=}"
    done
}

@test "a move of a register to itself is not" {
    same "$(cycles skylake 'imul %rax, %rax; mov %eax, %eax')" 4
}

@test "zeroing and all-ones idioms end a chain on every core" {
    for cpu in sandybridge haswell skylake icelake-server alderlake sapphirerapids znver{1,2,3,4}; do
        same "$cpu $(cycles "$cpu" 'imul %ecx, %ecx; xor %ecx, %ecx; jne 1b')" "$cpu 1"
        same "$cpu $(limit register-recurrence "$cpu" 'mulps %xmm0, %xmm0; pcmpeqd %xmm0, %xmm0')" "$cpu none"
    done
    same "$(cycles alderlake 'imul %ecx, %ecx; xor %edx, %ecx')" 4
}

@test "a zeroing idiom needs no port, and an all-ones idiom does" {
    same "$(view bounds skylake 'pxor %xmm0, %xmm0' | columns kind | grep -c port)" 0
    same "$(limit SKLPort01 skylake 'pcmpeqd %xmm0, %xmm0')" 0.5
}

@test "popcnt waits for its old result up to Skylake, and a write to a byte merges" {
    same "$(cycles skylake 'popcnt %rbx, %rax')" 3
    same "$(cycles icelake-server 'popcnt %rbx, %rax')" 1
    same "$(cycles skylake 'imul %eax, %eax; mov %bl, %al')" 4
}

@test "the stack pointer is brought up to date when it is named after a push or a pop" {
    same "$(slots skylake 'push %rax; pop %rbx')" 2
    same "$(slots skylake 'push %rax; mov %rsp, %rcx')" 3
    same "$(slots skylake 'push %rax; pop %rbx; mov %rsp, %rcx')" 3
    same "$(slots skylake 'mov 8(%rsp), %rcx; pop %rbx')" 3
    same "$(slots skylake 'mov %rbp, %rsp; mov 8(%rsp), %rcx; pop %rbx')" 3
}

@test "dec keeps the carry, and add does not" {
    same "$(cycles skylake 'adc $0, %rax; dec %rsi; adc $0, %rbx; dec %rdi; jne 1b')" 2
    same "$(limit register-recurrence skylake 'adc $0, %rax; add $1, %rsi; adc $0, %rbx; add $1, %rdi')" 1
}

@test "the chains of adcx and adox run side by side" {
    same "$(limit register-recurrence skylake "$(repeated 2 'adcx %r8, %rax; adox %r8, %rbx')")" 2
}

@test "bt writes only the carry, and seta reads both parts" {
    same "$(limit register-recurrence skylake 'imul %eax, %eax; bt $1, %ebx; cmova %ecx, %eax')" 5
    same "$(limit register-recurrence skylake 'imul %eax, %eax; bt $1, %ebx; cmovb %ecx, %edx; mov %edx, %eax')" 1
}

@test "Lunar Lake's multipliers and load ports are pipelined, and its divider is not" {
    same "$(cycles lunarlake 'vmulpd (%rdi), %ymm0, %ymm1')" 0.5
    same "$(cycles lunarlake 'vdivpd %ymm2, %ymm0, %ymm1')" 3.5
}

@test "spreading a sign does not delay its source" {
    same "$(limit register-recurrence skylake 'cltd; inc %eax')" 1
    same "$(limit register-recurrence skylake 'cltd; add %edx, %eax')" 2
}

@test "Zen 4 takes the cycles that were timed for addresses, products, quotients and gathers" {
    while read -r timed copies code; do
        same "$(cycles znver4 "$(repeated "$copies" "$code"); jne 1b")" "$timed"
    done <<'END'
4 4 lea (%rcx,%rax,4), %rax
4 4 lea 8(%rcx,%rax,4), %rax
8 4 lea 8(%rax,%rcx,4), %rax
12 12 mul %rbx; mov %rsi, %rax
7 1 mov %rsi, %rax; xor %edx, %edx; div %rbx
7 1 movq %rax, %xmm0; movq %xmm0, %rax
12 1 pxor %xmm0, %xmm0; cvtsi2sd %rax, %xmm0; cvttsd2si %xmm0, %rax
3 1 vcvtsi2sd %rax, %xmm0, %xmm0
8 1 vpcmpeqd %ymm1, %ymm1, %ymm1; vpxor %xmm0, %xmm0, %xmm0; vpgatherdd %ymm1, (%rax,%ymm2,4), %ymm0
END
}
