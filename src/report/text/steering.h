/* The focus and the watches, in words. The caller frees each string. */
#pragma once
#include "store/summary.h"

/* Such as "3 of 7 functions reached, 120 of 410 blocks". */
char *describe_focus(const struct focus_count *focus);

/* The first @most functions that were never reached, and how many more there are; or NULL. */
char *describe_unreached(const struct focus_count *focus, size_t most, const char *separator);

/* The function that @watch is on. */
char *describe_watched_function(const struct watch_count *watch);

/* Such as "12 states, 1 step". */
char *describe_watch_size(const struct watch_count *watch);

/* The functions whose watches have hit a cap, or NULL. */
char *describe_capped_watches(const GArray *watches);
