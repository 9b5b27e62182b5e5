/*
 * The files that let a crash be set up again from its folder alone: guest.json, and the user's
 * modules and descriptions.
 */
#pragma once
#include "catalog/catalog.h"
#include "repro/setup/guest_json.h"

/* The files for a crash in a guest of @machine: a new table of GBytes by relative path. */
GHashTable *attachments_gather(const struct machine *machine, const struct catalog *catalog,
			       bool builtin_catalog, GError **err);

/* What follows a driver's name in that of the description which --driver learned for it. */
#define ATTACHMENTS_LEARNED ".learned.txt"

/* Adds such a description, which is in no file, to what attachments_gather() gave. */
void attachments_add_learned(GHashTable *attachments, const struct catalog_source *learned);

/*
 * A learned description changes during a campaign, so a folder that has one is read with its own
 * catalog, which this loads. NULL for any other folder, and if that fails.
 */
struct catalog *attachments_load_learned(const char *folder, enum arch arch);

/* A copy of the attachments of @base, for a guest that also had the kernel's modules @names. */
GHashTable *attachments_with_modules(GHashTable *attachments, const struct machine *base,
				     const char *const *names);

/*
 * Fills in, from @folder, what the command line left open in @options. It puts the folder's files
 * in front of the lists *@modules and *@catalog, but one of the user's replaces the folder's of
 * the same name. The caller frees the result. Fails with FAILURE_INPUT.
 */
struct guest_json *attachments_restore(const char *folder, struct guest_options *options,
				       char ***modules, char ***catalog, GError **err);
