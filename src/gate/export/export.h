/* A policy's allowed and denied calls, for something that enforces them. Others fail with EPERM. */
#pragma once
#include "gate/policy/policy.h"

struct export_format {
	const char *name;
	bool binary;
	/* Fails with FAILURE_INPUT if the format cannot say what the policy does. */
	bool (*write)(const struct policy *policy, GString *out, GError **err);
};

/* It ends with a NULL name. */
extern const struct export_format export_formats[];
