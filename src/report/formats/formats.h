/* The formats of `trapline report`. Each is a file in this folder, and a row of REPORT_FORMATS. */
#pragma once
#include "report/job.h"

/*
 * A row has the format's NAME, and whether it needs the kernel's source lines even with no patch in
 * the focus. The file NAME.c defines report_write_NAME(). The first row is the default.
 */
#define REPORT_FORMATS(ROW)                                                                        \
	ROW(text, false)                                                                           \
	ROW(json, false)                                                                           \
	ROW(functions, false)                                                                      \
	ROW(pcs, false)                                                                            \
	ROW(html, true)                                                                            \
	ROW(lcov, true)                                                                            \
	ROW(github, false)

#define DECLARE_WRITER(name, needs_lines) report_writer report_write_##name;
REPORT_FORMATS(DECLARE_WRITER)
#undef DECLARE_WRITER

/* The first two again, for a caller that has only the summary. Each appends to @out. */
void report_text(const struct summary *summary, GString *out);
void report_json(const struct summary *summary, GString *out);
