/*
 * A campaign as a web page. The overview and the states are plain HTML. The tables are JSON, from
 * which assets/page.js builds only the rows that the reader looks at.
 */
#pragma once
#include "report/formats/formats.h"

/* One file with everything in it. */
report_writer page_write;

/* The same without coverage and states. Its script fetches those, and updates, as the others. */
report_writer page_write_live;
report_writer page_write_update;
report_writer page_write_coverage;
report_writer page_write_states;
