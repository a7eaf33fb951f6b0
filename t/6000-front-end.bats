#!/usr/bin/env bats
# shellcheck disable=SC2016 # assembly
load helper
load effects

LONG='movabs $0x1122334455667788, %rax; movabs $0x1122334455667788, %rbx'

@test "unrolled code is predecoded 16 bytes a cycle, or 32 from Alder Lake on" {
    same "$(verdict skylake "$LONG")" '1.25 predecode'
    same "$(limit predecode alderlake "$LONG")" 0.625
}

@test "a block of more than five instructions takes the predecoder a second cycle" {
    same "$(limit predecode skylake 'xor %eax, %eax')" 0.25
    same "$(limit predecode skylake 'nop')" 0.25
}

@test "an instruction that crosses a block counts in both only if its opcode is in the first" {
    same "$(limit predecode haswell 'cmp $1, %eax')" 0.375
    same "$(limit predecode haswell 'cmp %rbx, %rax')" 0.3125
}

@test "a prefix that changes the length stalls the predecoder, but not a loop in the cache" {
    same "$(verdict haswell 'cmpw $0x1234, (%rdi)')" '3.3125 predecode'
    same "$(cycles haswell 'cmpw $0x12, (%rdi)')" 0.5
    same "$(cycles haswell 'cmpw $0x1234, (%rdi); jne 1b')" 1
}

@test "only the first decoder takes an instruction of several micro-ops, or a conditional move" {
    same "$(limit decode haswell 'mul %rbx; mul %rcx')" 2
    same "$(limit decode skylake 'cmove %eax, %ebx; cmove %eax, %ecx')" 2
    same "$(limit decode skylake 'mov %eax, %ebx; mov %eax, %ecx')" 0.5
}

@test "up to Haswell, the last decoder leaves an instruction that could fuse" {
    same "$(limit decode haswell 'test %eax, %eax')" 0.333333
    same "$(limit decode skylake 'test %eax, %eax')" 0.25
    same "$(limit decode haswell 'cmove %eax, %ebx; nop; test %eax, %eax')" 1
}

@test "microcode costs a switch and a cycle for four micro-ops" {
    same "$(limit decode skylake 'vzeroall')" 6
    same "$(limit uop-cache haswell 'vzeroall; jne 1b')" 10
}

@test "assembly is a loop even without its branch, and hex only if it ends in a backward one" {
    same "$(limit predecode skylake "$LONG; jne 1b")" none
    body='vmovups (%rdi), %ymm0; vmulps (%rsi), %ymm0, %ymm0; vaddps 32(%rsi), %ymm0, %ymm0; vmovups %ymm0, (%rdx)'
    same "$(echo "$body" | disasm | simulate -m skylake | columns cycles_per_iteration)" 1.5
    same "$(echo 6681c33412 | disasm -f hex | simulate -m skylake | columns bound)" predecode
    same "$(echo 6681c3341275f9 | disasm -f hex | simulate -m skylake | columns cycles_per_iteration)" 1
}

@test "-u overrides that" {
    same "$(verdict skylake "$LONG; jne 1b" -u unrolled)" '1.375 predecode'
    same "$(verdict skylake "$LONG" -u loop)" '1 taken-branch'
    run -2 simulate -u sometimes /dev/null
    contains "$output" 'loop or unrolled'
}

@test "a loop comes from the loop buffer, else the micro-op cache, else the decoders" {
    stages() {
        view bounds sandybridge "$(repeated "$1" nop); jne 1b" | columns kind limit |
            awk '$1 == "front-end" && $2 != "taken-branch" { print $2 }' | sort | xargs
    }
    same "$(stages 27)" loop-buffer
    same "$(stages 28)" uop-cache
    same "$(stages 1536)" 'decode predecode'
}

@test "an iteration from the loop buffer ends its dispatch group, unless the buffer holds copies" {
    same "$(verdict ivybridge "$(repeated 4 nop); jne 1b")" '2 loop-buffer'
    same "$(cycles haswell "$(repeated 4 nop); jne 1b")" 1.25
}

@test "each core has its true rename width" {
    for pair in sandybridge=4 haswell=4 broadwell=4 skylake=4 cascadelake=4 icelake-client=5 \
        rocketlake=5 alderlake=6 sapphirerapids=6 lunarlake=8 znver1=6 znver2=6 znver3=6 znver4=6; do
        same "$pair $(cycles "${pair%=*}" "$(repeated 119 nop); jne 1b")" "$pair $((120 / ${pair#*=}))"
    done
}

@test "-L has no front end" {
    same "$(verdict skylake "$LONG" -L)" '0.5 SKLPort0156'
}

@test "Zen 5 reads two lines in a cycle, and pauses in a line that is too full" {
    same "$(limit uop-cache znver5 'nop; jne 1b') $(limit uop-cache znver4 'nop; jne 1b')" '0.5 1'
    same "$(view summary znver5 "$(repeated 11 nop); jne 1b" | columns worst_aligned)" 2
    same "$(view summary znver5 "$(repeated 12 nop); jne 1b" | columns worst_aligned)" 3
}
