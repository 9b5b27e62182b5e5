/*
 * Of the hundreds of modules that a widened guest has, a crash folder names only those that its
 * crash points to. It is reproduced with just those, so the folder is known to be enough.
 */
#pragma once
#include "fuzz/crashes.h"

/* The run's attachments, with the modules of the last programs and of @report added. */
GHashTable *suspects_attach(const struct campaign *campaign, const struct guest_end *end,
			    const struct report *report);

/* The kernel's modules that @folder names and @machine lacks; the caller frees the list. */
char **suspects_of_folder(const char *folder, const struct machine *machine);
