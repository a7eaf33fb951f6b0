; The loop of x86_64.s, with what only nasm can read.
%macro advance 1
        add     %1, STRIDE
%endmacro
STRIDE  equ     8

        section .text
        global  total
total:  xor     eax, eax
        align   16
.next:  imul    rax, rdx        ; the slow part
        add     rax, qword [rdi]
        advance rdi
        cmp     rsi, rdi
        jne     .next
        ret
