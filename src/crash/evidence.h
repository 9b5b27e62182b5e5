/* A crash folder: all that someone needs to look into one bug, as plain files. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define EVIDENCE_RECENT "recent.prog"
#define EVIDENCE_SCRIPT "repro.prog"
#define EVIDENCE_SOURCE "repro.c"
#define EVIDENCE_LOG "repro.log" /* written last: without it, reproduction is yet to be done */
#define EVIDENCE_SETUP "guest.json"

struct evidence {
	const char *title, *report; /* NULL for a guest that was lost with no report */
	const char *console, *recent_programs, *post_mortem;
	GHashTable *attachments; /* GBytes by relative path */
};

/* Makes @folder, whole or not at all. One that exists is left as it is. */
bool evidence_write(const struct evidence *evidence, const char *folder, GError **err);

/* Writes over the files of @folder, and so takes up a crash anew that did not reproduce. */
bool evidence_rewrite(const struct evidence *evidence, const char *folder, GError **err);

bool evidence_has(const char *folder, const char *name);

/* As one printable line; the caller frees it. Fails with FAILURE_INPUT. */
char *evidence_read_title(const char *folder, GError **err);
