// One loop, from which `make-samples` makes the other files.
	.text
	.globl	total
	.p2align 4
total:
	movi	v0.2d, #0
	.p2align 4
.Lnext:
	ldr	q1, [x0], #16
	fmla	v0.4s, v1.4s, v2.s[1]
	smull2	v3.4s, v1.8h, v1.8h
	cmp	x0, x1
	b.ne	.Lnext
	ret
