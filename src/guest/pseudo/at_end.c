#include "guest/pseudo/at_end.h"

#include <stddef.h>

#define AT_END_ROOM 16

static void (*at_end_functions[AT_END_ROOM])(void);

void pseudo_at_end(void (*function)(void))
{
	for (int i = 0; i < AT_END_ROOM; i++) {
		void (*seen)(void) = NULL;

		/* An async call may be here too. */
		if (__atomic_compare_exchange_n(&at_end_functions[i], &seen, function, false,
						__ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) ||
		    seen == function)
			return;
	}
}

bool pseudo_has_work_at_end(void)
{
	return at_end_functions[0];
}

void pseudo_end(void)
{
	for (int i = AT_END_ROOM; i--;) {
		if (at_end_functions[i])
			at_end_functions[i]();
		at_end_functions[i] = NULL;
	}
}
