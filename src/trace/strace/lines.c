#include "trace/strace/lines.h"

#include "base/failure.h"
#include "base/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define CHUNK (256 << 10)

struct lines {
	int fd;
	size_t number;
	size_t start, end; /* of what is read and not yet handed out */
	char buffer[LINES_LONGEST + CHUNK + 1];
};

struct lines *lines_open(const char *path, GError **err)
{
	int fd = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);

	if (fd < 0)
		return fail_null(err, FAILURE_INPUT, "%s", g_strerror(errno));

	struct lines *lines = g_malloc0(sizeof(*lines));
	lines->fd = fd;
	return lines;
}

void lines_close(struct lines *lines)
{
	if (lines)
		close(lines->fd);
	g_free(lines);
}

/* The end of the next line; NULL if none is left. */
static char *find_end(struct lines *lines, GError **err)
{
	char *end = memchr(lines->buffer + lines->start, '\n', lines->end - lines->start);

	while (!end) {
		lines->end -= lines->start;
		if (lines->start)
			memmove(lines->buffer, lines->buffer + lines->start, lines->end);
		lines->start = 0;
		if (lines->end > LINES_LONGEST)
			return fail_null(
				err, FAILURE_INPUT,
				"line %zu is longer than the limit of %d MiB; record with a "
				"smaller -s",
				lines->number + 1, LINES_LONGEST >> 20);

		ssize_t got =
			TEMP_FAILURE_RETRY(read(lines->fd, lines->buffer + lines->end, CHUNK));
		if (got < 0)
			return fail_null(err, FAILURE_INPUT, "%s", g_strerror(errno));
		if (!got && !lines->number && lines->end &&
		    memchr(lines->buffer, '\r', lines->end - 1))
			return fail_null(err, FAILURE_INPUT,
					 "its lines end in CR alone; save it with LF or CRLF");
		if (!got)
			return lines->end ? lines->buffer + lines->end++ : NULL;
		end = memchr(lines->buffer + lines->end, '\n', got);
		lines->end += got;
	}
	return end;
}

/* Since 7.0, strace colours what it writes to a terminal, as that of a CI job. Returns the new end.
 */
static char *drop_colours(char *line, char *end)
{
	char *to = memchr(line, '\033', end - line);

	if (!to)
		return end;
	*end = '\0';
	for (const char *from = to; from < end;) {
		size_t length =
			g_str_has_prefix(from, "\033[") ? 2 + strspn(from + 2, "0123456789;") : 0;

		if (length && from[length] == 'm')
			from += length + 1;
		else
			*to++ = *from++;
	}
	return to;
}

char *lines_next(struct lines *lines, GError **err)
{
	char *end = find_end(lines, err), *line = lines->buffer + lines->start;

	if (!end)
		return NULL;
	lines->start = end + 1 - lines->buffer;
	end = drop_colours(line, end);
	while (end > line && g_ascii_isspace(end[-1]))
		end--;
	*end = '\0';
	/* A program's own output may be mixed in, and must not hide the rest of a line. */
	for (char *nul = line; (nul = memchr(nul, '\0', end - nul));)
		*nul = '?';
	if (!lines->number++ && g_str_has_prefix(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	return line;
}

size_t lines_number(const struct lines *lines)
{
	return lines->number;
}
