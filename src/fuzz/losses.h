/* The guests that ended with no report. Not thread-safe. */
#pragma once

struct losses;

struct losses *losses_new(void);
void losses_free(struct losses *losses); /* accepts NULL */
