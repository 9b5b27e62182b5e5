/* The kernel's taint flags, as a mask in the order of /proc/sys/kernel/tainted. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TAINT_SOFTLOCKUP (1u << 14)

/* The flags that mean a fault. The others mostly mean a module or a setting. */
#define TAINT_DEFAULT (1u << 4 | 1u << 5 | 1u << 7 | 1u << 9 | TAINT_SOFTLOCKUP)

/*
 * Reads names such as WARN or TAINT_BAD_PAGE, their letters, "all" or "none", in any letter case.
 * @words ends with NULL. Fails with FAILURE_INPUT.
 */
bool taint_parse(const char *const *words, uint32_t *mask, GError **err);

/* Their names, with commas between; the caller frees it. */
char *taint_names(uint32_t mask);
