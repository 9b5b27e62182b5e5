/* What goes in each crash folder so that the crash can be set up again from the folder alone. */
#pragma once
#include "cli/calls.h"
#include "cli/target.h"

/* guest.json, and the user's modules and descriptions, as in struct evidence. */
GHashTable *attachments_gather(const struct target *target, const struct calls *calls,
			       GError **err);
