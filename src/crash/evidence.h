/* A crash folder: all that someone needs to look into one bug, as plain files. */
#pragma once
#include "crash/report.h"

struct evidence {
	const struct report *report;
	const char *console;
	const char *recent_programs;
	GHashTable *attachments; /* GBytes by relative path */
};

/* Makes @folder, whole or not at all. Later crashes of the same title change nothing. */
bool evidence_write(const struct evidence *evidence, const char *folder, GError **err);

/* Writes only the console and the recent programs, over any that are in @folder. */
bool evidence_write_logs(const struct evidence *evidence, const char *folder, GError **err);
