/* The clock, the note, the events and the guarded copy of arch/guest.h. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>
#include <x86intrin.h>

#define ARCH_COMPAT_GETPID 20
#define NOTE_DISPLACEMENT 0x50415254  /* "TRAP" */
#define EVENT_DISPLACEMENT 0x4b434843 /* "CHCK" */

/* A clock that costs no system call. */
static inline uint64_t arch_ticks(void)
{
	return __rdtsc();
}

/* The plugin knows this instruction by its bytes: it marks where a call starts and ends. */
static inline void arch_store_note(void *place, uint64_t note)
{
	__asm__ volatile("movq %%rsi, %c2(%%rdi)"
			 :
			 : "D"((uintptr_t)place - NOTE_DISPLACEMENT), "S"(note),
			   "i"(NOTE_DISPLACEMENT)
			 : "memory");
}

/*
 * An event of wire/checks.h. The plugin knows the no-op by its bytes, and gives the answer in a
 * register. The jump makes it the start of a block, where the plugin can do that.
 */
static inline uint64_t arch_tell_checks(uint64_t event, uint64_t thread, uint64_t word)
{
	uint64_t answer = 0;

	__asm__ volatile("jmp 1f; 1: nopl %c4(%%rax)"
			 : "+a"(answer)
			 : "D"(event), "S"(thread), "d"(word), "i"(EVENT_DISPLACEMENT)
			 : "memory");
	return answer;
}

/* Copies to or from memory that the program may have unmapped, and returns 0 if that faulted. */
int guarded_copy(void *to, const void *from, size_t size);

/* For a fault's handler: if the fault is in guarded_copy(), makes that return. Else false. */
bool guarded_copy_recover(ucontext_t *context);
