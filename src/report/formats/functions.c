/* Each function that was reached, and how many of its blocks. */
#include "base/order.h"
#include "report/formats/formats.h"

static void count_block(const struct store_block *block, void *counts)
{
	const char *name = block->function ? block->function : "?";
	size_t count = GPOINTER_TO_SIZE(g_tree_lookup(counts, name));

	g_tree_insert(counts, g_strdup(name), GSIZE_TO_POINTER(count + 1));
}

bool report_write_functions(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	g_autoptr(GTree) counts = g_tree_new_full(order_keys, NULL, g_free, NULL);

	store_each_block(job->store, count_block, counts);
	for (GTreeNode *node = g_tree_node_first(counts); node; node = g_tree_node_next(node))
		g_string_append_printf(out, "%s\t%zu\n", (const char *)g_tree_node_key(node),
				       GPOINTER_TO_SIZE(g_tree_node_value(node)));
	return true;
}
