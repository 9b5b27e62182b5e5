/* The address of each block that was reached. */
#include "report/formats/formats.h"

#include <inttypes.h>

static void print_address(const struct store_block *block, void *out)
{
	g_string_append_printf(out, "0x%016" PRIx64 "\n", block->address);
}

bool report_write_pcs(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	store_each_block(job->store, print_address, out);
	return true;
}
