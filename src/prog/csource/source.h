/* Writes a script as a C program that stands alone, to be run in a virtual machine. */
#pragma once
#include "prog/text/script.h"
#include "wire/shared.h"

/* When an oracle's check fails, the program prints this and the title, and exits with 1. */
#define SOURCE_FOUND_PREFIX "found: "

struct source_spec {
	const char *title;  /* of the bug; may hold anything that a guest printed */
	const char *kernel; /* the release that it was found on, as untrusted; or NULL */
	const char *needs;  /* lines for the head comment, such as modules; as untrusted; or NULL */
	bool blocks;        /* some call blocks, and must be cut short as the executor would */
	bool sweeps_faults; /* each fail_nth counts only some of what the kernel would count */
	enum wire_sandbox sandbox;
	const char *remarks; /* more lines for the head comment, or NULL */
};

/* Builds with `cc -Wall -Werror -static`. It has only the helpers and checks that it needs. */
void source_write(const struct script *script, const struct source_spec *spec, GString *out);
