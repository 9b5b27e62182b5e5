/* Lists a guest's own files, for the calls that take a path of the guest. */
#pragma once
#include "prog/select/paths.h"
#include "vm/machine.h"

/* Starts a guest of @machine. @victims are the folders to list, ending with NULL; NULL for all. */
struct paths *guest_paths_list(struct machine *machine, const char *const *victims, GError **err);
