/* The functions and modules that the stacks of a report pass through. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* As in "f.cold+0x1/0x9 [module]". */
struct stack_frame {
	char *symbol;
	char *module; /* NULL in the kernel itself */
	uint64_t offset;
	bool is_exact; /* it is the instruction that faulted, and not a return address */
};

/* A new array of those in @text. One after a question mark may be stale, and is left out. */
GArray *modules_frames(const char *text);

/* A new set with the names of the modules that those of @report are in. */
GHashTable *modules_of_report(const char *report);
