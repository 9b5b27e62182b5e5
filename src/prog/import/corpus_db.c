#include "prog/import/corpus_db.h"

#include "base/failure.h"
#include "prog/text/text.h"

#include <string.h>
#include <zlib.h>

#define FILE_MAGIC 0xbaddb
#define RECORD_MAGIC 0xfee1bad
#define NEWEST_VERSION 2
#define DELETED UINT64_MAX
#define MAX_TEXTS_MIB 1024

struct reader {
	const GString *file;
	size_t at;
	bool is_short; /* something was asked for past the end, and given as zero */
};

struct record {
	size_t offset;
	GBytes *key;
	size_t start, size; /* of the compressed text; a size of 0 if it has none */
};

#define damaged(err, offset, what)                                                                 \
	fail(err, FAILURE_INPUT, "byte %zu: %s; `syz-db unpack` may still save some programs",     \
	     offset, what)

/* Returns where the @size bytes start. */
static size_t skip(struct reader *reader, uint64_t size)
{
	size_t start = reader->at;

	reader->is_short |= size > reader->file->len - start;
	reader->at = reader->is_short ? reader->file->len : start + size;
	return start;
}

static uint64_t take_number(struct reader *reader, size_t size)
{
	size_t start = skip(reader, size);
	uint64_t number = 0;

	if (!reader->is_short)
		memcpy(&number, reader->file->str + start, size);
	return GUINT64_FROM_LE(number);
}

static bool read_header(struct reader *reader, GError **err)
{
	if (take_number(reader, 4) != FILE_MAGIC)
		return fail(err, FAILURE_INPUT, "byte 0: this is not syzkaller's corpus.db");

	unsigned version = take_number(reader, 4);
	if (version > 1)
		skip(reader, 8);
	if (reader->is_short)
		return damaged(err, reader->at, "the file ends within its header");
	return (version && version <= NEWEST_VERSION) ||
	       fail(err, FAILURE_INPUT,
		    "byte 4: format %u is unknown; give the folder that `syz-db unpack` writes",
		    version);
}

static bool read_record(struct reader *reader, struct record *record, GError **err)
{
	*record = (struct record){ .offset = reader->at };
	if (take_number(reader, 4) != RECORD_MAGIC && !reader->is_short)
		return damaged(err, record->offset, "no record starts here");

	size_t key_size = take_number(reader, 4), key_start = skip(reader, key_size);
	if (take_number(reader, 8) != DELETED) {
		record->size = take_number(reader, 4);
		record->start = skip(reader, record->size);
	}
	if (reader->is_short)
		return damaged(err, record->offset, "the file ends within this record");
	record->key = g_bytes_new_static(reader->file->str + key_start, key_size);
	return true;
}

static bool expand(const GString *file, const struct record *record, GString *text, GError **err)
{
	z_stream stream = { .next_in = (Bytef *)file->str + record->start,
			    .avail_in = record->size };
	int status = inflateInit2(&stream, -MAX_WBITS);
	char piece[16384];

	g_string_truncate(text, 0);
	while (status == Z_OK && text->len <= PROG_MAX_TEXT_MIB << 20) {
		stream.next_out = (Bytef *)piece;
		stream.avail_out = sizeof(piece);
		status = inflate(&stream, Z_NO_FLUSH);
		g_string_append_len(text, piece, sizeof(piece) - stream.avail_out);
	}
	inflateEnd(&stream);
	if (text->len > PROG_MAX_TEXT_MIB << 20)
		return fail(err, FAILURE_INPUT, "byte %zu: a program is over the limit of %d MiB",
			    record->offset, PROG_MAX_TEXT_MIB);
	return status == Z_STREAM_END ||
	       damaged(err, record->offset, "this record cannot be decompressed");
}

static void clear_record(void *record)
{
	g_bytes_unref(((struct record *)record)->key);
}

bool corpus_db_read(const GString *file, corpus_db_visitor *visit, void *data, GError **err)
{
	g_autoptr(GArray) records = g_array_new(false, false, sizeof(struct record));
	g_autoptr(GHashTable) last_offsets = g_hash_table_new(g_bytes_hash, g_bytes_equal);
	g_autoptr(GString) text = g_string_new(NULL);
	struct reader reader = { .file = file };
	size_t total = 0;

	g_array_set_clear_func(records, clear_record);
	/* syzkaller starts a corpus as an empty file. */
	if (file->len && !read_header(&reader, err))
		return false;
	while (reader.at < file->len) {
		struct record record;

		if (!read_record(&reader, &record, err))
			return false;
		g_array_append_val(records, record);
		g_hash_table_insert(last_offsets, record.key, GSIZE_TO_POINTER(record.offset));
	}
	for (size_t i = 0; i < records->len; i++) {
		const struct record *record = &g_array_index(records, struct record, i);

		if (!record->size || g_hash_table_lookup(last_offsets, record->key) !=
					     GSIZE_TO_POINTER(record->offset))
			continue;
		if (!expand(file, record, text, err))
			return false;
		total += text->len;
		if (total > (size_t)MAX_TEXTS_MIB << 20)
			return fail(err, FAILURE_INPUT,
				    "byte %zu: the programs are over the limit of %d MiB",
				    record->offset, MAX_TEXTS_MIB);
		if (!visit(text->str, record->offset, data, err))
			return false;
	}
	return true;
}
