/*
 * A campaign as a web page. The overview is plain HTML. The tables are JSON, from which
 * assets/page.js builds only the rows that the reader looks at.
 */
#pragma once
#include "report/formats.h"

/* One file with everything in it. */
report_writer page_write;

/* The same without the coverage. Its script fetches that, and all updates, as the next two. */
report_writer page_write_live;
report_writer page_write_update;
report_writer page_write_coverage;
