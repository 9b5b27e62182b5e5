#include "fuzz/losses.h"

#include <glib.h>

struct losses {
	GHashTable *by_call;
};

struct losses *losses_new(void)
{
	struct losses *losses = g_new0(struct losses, 1);

	losses->by_call = g_hash_table_new(NULL, NULL);
	return losses;
}

void losses_free(struct losses *losses)
{
	if (!losses)
		return;
	g_hash_table_unref(losses->by_call);
	g_free(losses);
}
