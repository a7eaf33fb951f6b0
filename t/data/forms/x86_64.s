# One loop, from which `make-samples` makes the other files.
	.text
	.globl	total
	.p2align 4
total:
	xorl	%eax, %eax
	.p2align 4
.Lnext:
	imulq	%rdx, %rax
	addq	(%rdi), %rax
	addq	$8, %rdi
	cmpq	%rdi, %rsi
	jne	.Lnext
	ret
