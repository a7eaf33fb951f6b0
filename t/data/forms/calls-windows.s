	.text
	.def	@feat.00;
	.scl	3;
	.type	0;
	.endef
	.globl	@feat.00
.set @feat.00, 0
	.file	"calls.c"
	.def	shown;
	.scl	2;
	.type	32;
	.endef
	.globl	__real@3ffb333333333333         # -- Begin function shown
	.section	.rdata,"dr",discard,__real@3ffb333333333333
	.p2align	3
__real@3ffb333333333333:
	.quad	0x3ffb333333333333              # double 1.7
	.text
	.globl	shown
	.p2align	4, 0x90
shown:                                  # @shown
.seh_proc shown
# %bb.0:
	subq	$40, %rsp
	.seh_stackalloc 40
	.seh_endprologue
	movl	counts+8(%rip), %edx
	callq	hidden
	cvtsi2sd	%eax, %xmm0
	mulsd	__real@3ffb333333333333(%rip), %xmm0
	addsd	scale(%rip), %xmm0
	addq	$40, %rsp
	retq
	.seh_endproc
                                        # -- End function
	.def	hidden;
	.scl	3;
	.type	32;
	.endef
	.p2align	4, 0x90                         # -- Begin function hidden
hidden:                                 # @hidden
.seh_proc hidden
# %bb.0:
	subq	$40, %rsp
	.seh_stackalloc 40
	.seh_endprologue
                                        # kill: def $edx killed $edx def $rdx
	leaq	.LJTI1_0(%rip), %r8
	.p2align	4, 0x90
.LBB1_1:                                # =>This Inner Loop Header: Depth=1
	movsbl	(%rcx), %eax
	addq	$1, %rcx
	cmpl	$6, %eax
	ja	.LBB1_1
# %bb.2:                                #   in Loop: Header=BB1_1 Depth=1
	movslq	(%r8,%rax,4), %rax
	addq	%r8, %rax
	jmpq	*%rax
.LBB1_4:                                #   in Loop: Header=BB1_1 Depth=1
	leal	(%rdx,%rdx,4), %edx
	addl	$3, %edx
	jmp	.LBB1_1
.LBB1_5:                                #   in Loop: Header=BB1_1 Depth=1
	leal	(,%rdx,8), %eax
	subl	%edx, %eax
	movl	%eax, %edx
	jmp	.LBB1_1
.LBB1_6:                                #   in Loop: Header=BB1_1 Depth=1
	xorl	$9, %edx
	jmp	.LBB1_1
.LBB1_7:                                #   in Loop: Header=BB1_1 Depth=1
	movq	counts+16(%rip), %r9
	leaq	1(%r9), %rax
	movq	%rax, counts+16(%rip)
	subl	%r9d, %edx
	jmp	.LBB1_1
.LBB1_8:                                #   in Loop: Header=BB1_1 Depth=1
	shll	$2, %edx
	jmp	.LBB1_1
.LBB1_3:
	movl	%edx, %eax
	addq	$40, %rsp
	retq
.LBB1_9:
	callq	abort
	int3
	.p2align	2, 0x90
.LJTI1_0:
	.long	.LBB1_3-.LJTI1_0
	.long	.LBB1_4-.LJTI1_0
	.long	.LBB1_5-.LJTI1_0
	.long	.LBB1_6-.LJTI1_0
	.long	.LBB1_7-.LJTI1_0
	.long	.LBB1_8-.LJTI1_0
	.long	.LBB1_9-.LJTI1_0
	.seh_endproc
                                        # -- End function
	.bss
	.globl	counts                          # @counts
	.p2align	4
counts:
	.zero	64

	.addrsig
	.globl	_fltused
