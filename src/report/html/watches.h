/* The page's section on watches: each one's state graph, and the programs that it links to. */
#pragma once
#include "store/store.h"

/* Appends HTML to @out, unless there is no watch. */
void watches_write(struct store *store, const struct summary *summary, GString *out);
