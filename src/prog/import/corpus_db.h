/* syzkaller's corpus.db: a log of records, each of which sets or deletes one compressed text. */
#pragma once
#include <glib.h>
#include <stdbool.h>

#define CORPUS_DB_MAX_MIB 256

/* Returns false, with @err set, to end the reading. @offset is where the record starts. */
typedef bool corpus_db_visitor(const char *text, size_t offset, void *data, GError **err);

/*
 * Visits each text that stands at the log's end, in the file's order. Damage is a FAILURE_INPUT
 * whose message starts "byte N: ".
 */
bool corpus_db_read(const GString *file, corpus_db_visitor *visit, void *data, GError **err);
