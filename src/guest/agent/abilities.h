/* What this kernel offers the executor, found by trying. */
#pragma once

/* Returns enum wire_features. */
unsigned abilities_find(void);
