	.text
	.globl _stext
_stext:
startup:
	nop
#ifdef CONFIG_KCOV
	.globl __sanitizer_cov_trace_pc
__sanitizer_cov_trace_pc:
	ret
#endif
	.section .note.GNU-stack
