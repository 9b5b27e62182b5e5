/* The data of the page's tables, in the shape that assets/page.js reads. Each is a new reference.
 */
#pragma once
#include "report/job.h"

#include <jansson.h>

/* Rows of [name, ran, succeeded, error, reason], as in struct store_call. */
json_t *tables_calls(struct store *store);

/*
 * {blocks, notes, files, functions, focus, patch}. A function is [name, index of its file or -1,
 * line, blocks, module]. A file is {name, module, ran, missed, unsure, source or why}: three lists
 * of line numbers, and its text as a list of [first line, text], or else the reason that it has
 * none. The focus is null, or {covered, functions}: a phrase, and rows of [name, module, weight,
 * blocks, points or null, whether it was seen to run]. The patch is null, or {covered, spans}: a
 * phrase, and rows of [name, index of its file or -1, first line or 0, last line, mark, the mark in
 * words]. A file of the patch also has `changed`, a list of line numbers.
 */
json_t *tables_coverage(const struct report_job *job);
