/* Coverage over the time of all runs, as SVG for a page that has assets/page.css. */
#pragma once
#include "store/store.h"

void chart_write(struct store *store, GString *out);
