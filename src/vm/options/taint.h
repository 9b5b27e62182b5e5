/* The kernel's taint flags, as a mask in the order of /proc/sys/kernel/tainted. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TAINT_SOFTLOCKUP (1u << 14)

/*
 * Reads names such as WARN or TAINT_BAD_PAGE, their letters, "all" or "none", in any letter case.
 * @words ends with NULL; if it is NULL itself, the mask is the default. Fails with FAILURE_INPUT.
 */
bool taint_parse(char *const *words, uint32_t *mask, GError **err);

/* Their names, with commas between; the caller frees it. */
char *taint_names(uint32_t mask);
