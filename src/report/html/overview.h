/* The top of the page, as HTML: the figures, the chart and the crashes. */
#pragma once
#include "store/store.h"

/* @summary is that of @store. */
void overview_write(struct store *store, const struct summary *summary, GString *out);
