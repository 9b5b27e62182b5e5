/* Writes a policy's rules on calls and their arguments as a seccomp filter, in several formats. */
#pragma once
#include "gate/export/profile.h"

struct export_format {
	const char *name;
	bool binary;
	/* Fails with FAILURE_INPUT if the format cannot say what the policy does. */
	bool (*write)(struct profile *profile, GString *out, GError **err);
};

/* It ends with a NULL name. */
extern const struct export_format export_formats[];

/* Returns lines that tell the user what was added and left out; the caller unrefs them. */
GPtrArray *export_write(const struct export_format *format, const struct policy *policy,
			GString *out, GError **err);

bool oci_write(struct profile *profile, GString *out, GError **err);
bool systemd_write(struct profile *profile, GString *out, GError **err);
bool bpf_write(struct profile *profile, GString *out, GError **err);
