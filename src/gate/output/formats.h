/* A verdict, for people and for CI systems. In none of them does an inconclusive rule look green.
 */
#pragma once
#include "gate/output/verdict.h"

struct verdict_format {
	const char *name;
	void (*write)(const struct verdict *verdict, GString *out);
};

/* The first is plain text. It ends with a NULL name. */
extern const struct verdict_format verdict_formats[];
