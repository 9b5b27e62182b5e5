/* The focus and the watches, in words. The caller frees each string. */
#pragma once
#include "store/summary.h"

/* Such as "3 of 7 functions reached, 120 of 410 blocks". */
char *aim_focus_covered(const struct focus_count *focus);

/* The first @most functions that were never reached, and how many more there are; or NULL. */
char *aim_unreached(const struct focus_count *focus, size_t most, const char *separator);

/* The function that @watch is on. */
char *aim_watched_function(const struct watch_count *watch);

/* Such as "12 states, 1 step". */
char *aim_watch_size(const struct watch_count *watch);

/* The functions whose watches have hit a cap, or NULL. */
char *aim_capped(const GArray *watches);
