SECTIONS {
	. = 0xffffffff81000000;
	.text : { *(.text .text.*) _etext = .; }
	.init.text : { *(.init.text) }
	. = ALIGN(4096);
	.data : { *(.data .bss) }
}
