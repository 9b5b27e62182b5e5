/* Keeps extra QEMU arguments from opening a way out of the guest. Both fail with FAILURE_INPUT. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* For the user's own: refuses those that are known to reach the host. @args may be NULL. */
bool qemu_args_check(char *const *args, GError **err);

/* For those of a crash folder, which may be a stranger's: allows only the known harmless ones. */
bool qemu_args_check_untrusted(char *const *args, GError **err);
