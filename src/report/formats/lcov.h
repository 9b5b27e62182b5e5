/* Coverage as a tracefile for genhtml and the like. A count is 1 or 0: hits are not counted. */
#pragma once
#include "report/formats/formats.h"

/* Fails with FAILURE_INPUT, and says what to do, if no block has a line. */
report_writer lcov_write;
