/* Writes a verdict for people or for CI. No format shows an inconclusive rule as a pass. */
#pragma once
#include "gate/output/verdict.h"

struct verdict_format {
	const char *name;
	void (*write)(const struct verdict *verdict, GString *out);
};

/* The first is plain text. It ends with a NULL name. */
extern const struct verdict_format verdict_formats[];
