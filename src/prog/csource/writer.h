/* What the files behind source.h share. */
#pragma once
#include "prog/check/expect.h"
#include "prog/core/walk.h"
#include "prog/csource/quote.h"
#include "prog/csource/snippets.h"
#include "prog/csource/source.h"

#include <inttypes.h>

/* A result, as the C keeps it. */
struct variable {
	unsigned number;   /* the N of rN, as in the program's text */
	bool read;         /* if not, it is not declared */
	bool flagged;      /* rN_made says whether it was made, as no one value can */
	uint64_t fallback; /* its value until then */
};

struct writer {
	const struct source_spec *spec;
	struct snippets snippets;
	GString *defines;
	GString *out;    /* the code that follows the snippets */
	GString *images; /* the data that follows the code */

	/* Of the program at hand. */
	unsigned worker;
	struct variable *variables; /* by result id */
	uint64_t unsafe_from;       /* the offset in the data area from which an access may fault */
	size_t image_room;          /* that its images have left */
	bool withholds;             /* the call at hand */
};

static inline void writer_use(struct writer *writer, enum snippet snippet)
{
	writer->snippets.used[snippet] = true;
}

/* value.c */

/* Fills writer->variables, which the caller frees, and declares them. */
void source_declare_results(struct writer *writer, const struct prog *prog);

/* A constant of @type, in the base that suits it. */
void source_append_number(GString *out, const struct type *type, uint64_t value);

/* An expression for an argument that uses a result. */
void source_append_use(const struct writer *writer, const struct place *place, GString *out);

/* memory.c */

/* Statements that write what the call's pointers lead to. */
void source_write_inputs(struct writer *writer, const struct call *call);

/* Statements that read the results which the call left in memory, for an inner block. */
void source_write_fetches(struct writer *writer, const struct call *call, GString *out);

/* images.c */

/* An expression for the disk image that the call takes. */
void source_append_image(struct writer *writer, const struct call *call, GString *out);

/* calls.c */

/* Goes before and after a statement that may block for @ms. */
void source_write_timeout(struct writer *writer, unsigned ms, bool begins);

/* The statements of the program's function, up to its cleanup calls. */
void source_write_calls(struct writer *writer, const struct prog *prog);

/* checks.c */

/*
 * If the title names an oracle and this call, appends the statements that go before and after the
 * call. Returns whether those read its `result`.
 */
bool source_write_check(struct writer *writer, const struct call *call,
			const struct expectation *expected, GString *before, GString *after);
