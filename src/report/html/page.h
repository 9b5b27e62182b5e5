/*
 * A campaign as a web page. The overview and the states are plain HTML. The tables are JSON, from
 * which assets/page.js builds only the rows that the reader looks at.
 */
#pragma once
#include "report/job.h"

/* Appends the page. If it is @live, its script fetches the coverage, the states and updates. */
bool page_write(const struct report_job *job, bool live, GString *out);

/* For the dashboard: the live page, and what its script fetches. */
report_writer page_write_live;
report_writer page_write_update;
report_writer page_write_coverage;
report_writer page_write_states;
