# One loop, from which `make-samples` makes the other files.
	.text
	.globl	total
total:
	li	a2, 0
.Lnext:
	ld	a3, 0(a0)
	mul	a2, a2, a4
	add	a2, a2, a3
	addi	a0, a0, 8
	bne	a0, a1, .Lnext
	ret
