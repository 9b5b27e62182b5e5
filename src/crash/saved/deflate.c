#include "crash/saved/steps.h"

#define ZLIB_CONST
#include <zlib.h>

#define WITH_HEADER (MAX_WBITS + 32) /* zlib's or gzip's */
#define RAW (-MAX_WBITS)
#define START 4096

/* NULs are ignored: UTF-16 has them, and so has a log that was being written at a crash. */
static bool is_text(const char *at, size_t size)
{
	size_t good = 0, bad = 0;

	for (const char *end = at + size; at < end; at++) {
		if (g_ascii_isprint(*at) || (*at >= '\b' && *at <= '\r') || *at == '\033') {
			good++;
		} else if (*at & 0x80 && (gint32)g_utf8_get_char_validated(at, end - at) > 0) {
			good++;
			at = g_utf8_next_char(at) - 1;
		} else {
			bad += *at != '\0';
		}
	}
	return !size || good > 2 * bad;
}

/* Returns the length of the stream at @at. That is 0, and nothing is added, unless it is whole. */
static size_t inflate_stream(const char *at, size_t size, int format, GString *out, size_t *room)
{
	z_stream stream = { .next_in = (const Bytef *)at, .avail_in = size };
	size_t length = out->len;
	int status = inflateInit2(&stream, format);

	while (status == Z_OK && *room) {
		char block[1 << 14];
		size_t most = MIN(sizeof(block), *room);

		stream.next_out = (Bytef *)block;
		stream.avail_out = most;
		status = inflate(&stream, Z_NO_FLUSH);
		g_string_append_len(out, block, most - stream.avail_out);
		*room -= most - stream.avail_out;
	}
	inflateEnd(&stream);
	if (status == Z_STREAM_END)
		return stream.total_in;
	g_string_truncate(out, length);
	return 0;
}

static bool starts_as_text(const char *at, size_t size)
{
	return is_text(at, MIN(size, START));
}

/* `cat` may have joined several. Returns the length of what follows them. */
static size_t inflate_all(const GString *in, GString *out, size_t *room)
{
	const char *at = in->str, *end = at + in->len;

	for (size_t length = 1; length && !starts_as_text(at, end - at); at += length)
		length = inflate_stream(at, end - at, WITH_HEADER, out, room)
				 ?: inflate_stream(at, end - at, RAW, out, room);
	g_string_append_len(out, at, end - at);
	return end - at;
}

bool deflate_read(const GString *in, GString *out, size_t *room)
{
	size_t rest = inflate_all(in, out, room), inflated = out->len - rest;

	return is_text(out->str, inflated) && is_text(out->str + inflated, rest);
}

void deflate_undo(GString *in, GString *out)
{
	size_t room = DEFLATE_ROOM;

	if (starts_as_text(in->str, in->len))
		log_pass_on(in, out);
	else
		inflate_all(in, out, &room);
}
