/* One web page with everything in it. */
#include "report/formats/formats.h"
#include "report/html/page.h"

bool report_write_html(const struct report_job *job, GString *out, G_GNUC_UNUSED GError **err)
{
	return page_write(job, false, out);
}
