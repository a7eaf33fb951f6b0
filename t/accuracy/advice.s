# Loops before and after a piece of advice, as KIND_before and KIND_after. ACCUMULATORS is defined
# on the assembler's command line, as the number that the advice names.
	.macro	loop name, offset=0
	.p2align 6
	.type	\name, @function
\name:	.nops	\offset
1:
	.endm

	.macro	done name, step
	add	$\step, %rax
	cmp	%rax, %rdx
	jne	1b
	ret
	.size	\name, . - \name
	.endm

# s += a[i]
	loop	accumulators_before
	vaddsd	(%rdi,%rax,8), %xmm0, %xmm0
	done	accumulators_before, 1

	loop	accumulators_after
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	.if	\n < ACCUMULATORS
	vaddsd	8*\n(%rdi,%rax,8), %xmm\n, %xmm\n
	.endif
	.endr
	done	accumulators_after, ACCUMULATORS

# *total += a[i], where total might point into a
	loop	register_before
	vmovsd	(%rsi), %xmm0
	vaddsd	(%rdi,%rax,8), %xmm0, %xmm0
	vmovsd	%xmm0, (%rsi)
	done	register_before, 1

	loop	register_after
	vaddsd	(%rdi,%rax,8), %xmm0, %xmm0
	done	register_after, 1

# y[i] = x[i] * k * k, from integers
	loop	false_dependency_before
	cvtsi2sdl (%rdi,%rax,4), %xmm0
	mulsd	%xmm1, %xmm0
	mulsd	%xmm1, %xmm0
	movsd	%xmm0, (%rsi,%rax,8)
	done	false_dependency_before, 1

	loop	false_dependency_after
	pxor	%xmm0, %xmm0
	cvtsi2sdl (%rdi,%rax,4), %xmm0
	mulsd	%xmm1, %xmm0
	mulsd	%xmm1, %xmm0
	movsd	%xmm0, (%rsi,%rax,8)
	done	false_dependency_after, 1

# s += a[i], across the end of a line
	loop	align_before, 58
	add	(%rdi,%rax,8), %rcx
	done	align_before, 1

	loop	align_after
	add	(%rdi,%rax,8), %rcx
	done	align_after, 1

# y[i] = k * x[i] + z[i]
	loop	vectorise_before
	vmulss	(%rdi,%rax,4), %xmm1, %xmm0
	vaddss	(%rcx,%rax,4), %xmm0, %xmm0
	vmovss	%xmm0, (%rsi,%rax,4)
	done	vectorise_before, 1

	loop	vectorise_after
	vmulps	(%rdi,%rax,4), %ymm1, %ymm0
	vaddps	(%rcx,%rax,4), %ymm0, %ymm0
	vmovups	%ymm0, (%rsi,%rax,4)
	done	vectorise_after, 8

# y[i] = x[i] * x[i] + k
	loop	widen_before
	movdqu	(%rdi,%rax,4), %xmm0
	pmulld	%xmm0, %xmm0
	paddd	%xmm1, %xmm0
	movups	%xmm0, (%rsi,%rax,4)
	done	widen_before, 4

	loop	widen_after
	vmovdqu	(%rdi,%rax,4), %ymm0
	vpmulld	%ymm0, %ymm0, %ymm0
	vpaddd	%ymm1, %ymm0, %ymm0
	vmovups	%ymm0, (%rsi,%rax,4)
	done	widen_after, 8

# y[i] = k
	loop	unroll_before
	mov	%rcx, (%rsi,%rax,8)
	done	unroll_before, 1

	loop	unroll_after
	.irp	n, 0, 1, 2, 3
	mov	%rcx, 8*\n(%rsi,%rax,8)
	.endr
	done	unroll_after, 4
