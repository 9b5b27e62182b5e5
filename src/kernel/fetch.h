/* The default kernel: Debian's cloud kernel, kept in the cache and never installed. */
#pragma once
#include <glib.h>

/* The path of its image, or NULL if it has not been fetched. The caller frees it. */
char *fetch_cached(void);

/* Downloads it with apt, as any user, and returns the path of its image. */
char *fetch_default(GError **err);
