/* What goes in each crash folder so that the crash can be set up again from the folder alone. */
#pragma once
#include "cli/common/calls.h"
#include "cli/common/target.h"

#define ATTACHMENTS_VERSION 3

/* guest.json, and the user's modules and descriptions, as in struct evidence. */
GHashTable *attachments_gather(const struct target *target, const struct calls *calls,
			       GError **err);

/* The kernel that a crash was found on. */
struct found_on {
	char *release;
	char *vmlinux;  /* as --vmlinux gave it, or NULL */
	char *paths[2]; /* as the user gave it, and its image; either may be NULL */
};

void found_on_clear(struct found_on *found_on);

/*
 * Fills in, from @folder, what the options left open in @calls and in a @target that started as
 * TARGET_UNSET. A module or description that they give replaces the folder's of that name. Fails
 * with FAILURE_INPUT.
 */
bool attachments_restore(const char *folder, struct target *target, struct calls *calls,
			 struct found_on *found_on, GError **err);
