/* Which of a widened guest's modules a new crash folder names; see repro/setup/modules.h. */
#pragma once
#include "fuzz/crashes.h"

/* The run's attachments, with the modules of the guest's programs and of @report added. */
GHashTable *suspects_attach(const struct campaign *campaign, const struct guest_end *end,
			    const struct report *report);
