#include "crash/parse/pattern.h"
#include "crash/saved/steps.h"

/* What the headers of one part of a mail say of its body. */
struct part {
	bool is_quoted_printable, is_base64;
	bool is_flowed, deletes_space; /* RFC 3676 */
};

static struct pattern content_header = SEARCH("(?im)^Content-(?:Type|Transfer-Encoding):");

/* A boundary between parts, or the next mail of a mailbox. */
static struct pattern part_end = PATTERN(
	"--[-=_]*+[^-=_\\s\\[]\\S*+ *(?:\n(?i:Content-)|(?<=--)\n)|From \\S+ +\\w{3} \\w{3} ");

static bool is_encoded_as(const char *headers, const char *encoding)
{
	static struct pattern header = SEARCH("(?i)Transfer-Encoding:\\s*\"?");
	const char *value = pattern_skip(&header, headers);

	return value && !g_ascii_strncasecmp(value, encoding, strlen(encoding));
}

static void decode_quoted_printable(GString *body)
{
	char *to = body->str;

	for (const char *at = body->str; *at; at++) {
		if (*at == '=' && at[1] == '\n') {
			at++;
		} else if (*at == '=' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
			*to++ = (char)(g_ascii_xdigit_value(at[1]) * 16 +
				       g_ascii_xdigit_value(at[2]));
			at += 2;
		} else {
			*to++ = *at;
		}
	}
	g_string_truncate(body, to - body->str);
}

/* A line that ends in a space goes on in the next, if that is quoted as deeply. */
static void unflow(char *at, bool deletes_space, GString *out)
{
	size_t open_depth = G_MAXSIZE;

	for (const char *line; (line = line_take(&at));) {
		size_t depth = strspn(line, ">");
		const char *text = line + depth + (line[depth] == ' ');

		if (depth == open_depth)
			g_string_truncate(out, out->len - 1 - deletes_space);
		line_put(out, depth && depth != open_depth ? line : text);
		open_depth = g_str_has_suffix(text, " ") ? depth : G_MAXSIZE;
	}
}

/* Returns whether it is text. */
static bool decode(const struct part *part, GString *body, size_t *room, GString *out)
{
	g_autoptr(GString) bytes = g_string_new(NULL), text = g_string_new(NULL);

	if (part->is_quoted_printable)
		decode_quoted_printable(body);
	if (part->is_base64 && body->len > 1)
		g_base64_decode_inplace(body->str, &body->len);
	bool is_text = deflate_read(g_string_truncate(body, body->len), bytes, room);

	terminal_undo(bytes, text);
	if (part->is_flowed)
		unflow(text->str, part->deletes_space, out);
	else
		line_put(out, text->str);
	return is_text;
}

/* Where the body at @at ends. Text that is no base64 has been added after the mail. */
static char *body_end(char *at, const struct part *part)
{
	for (; *at; at = line_after(at)) {
		if (part->is_base64 && at[strcspn(at, " :-\n")] != '\n' && at[strcspn(at, " :-\n")])
			break;
		if (*at != '-' && *at != 'F')
			continue;
		g_autofree char *start = g_strndup(at, 100);

		if (pattern_matches(&part_end, start))
			break;
	}
	return at;
}

/* Returns whether all of them are text. */
static bool read_parts(GString *in, GString *out)
{
	g_autoptr(GMatchInfo) match = pattern_match(&content_header, in->str);
	const char *at = in->str;
	size_t room = DEFLATE_ROOM;
	bool is_text = true;

	if (!match) {
		log_pass_on(in, out);
		return true;
	}
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		const char *first = pattern_group_start(match, 0);

		if (first < at)
			continue;
		char *start = strstr(first, "\n\n");

		if (!start)
			break;
		g_autofree char *headers = g_strndup(first, start - first);
		struct part part = {
			is_encoded_as(headers, "quoted-printable"),
			is_encoded_as(headers, "base64"),
			strcasestr(headers, "format=flowed") ||
				strcasestr(headers, "format=\"flowed"),
			strcasestr(headers, "delsp=yes") || strcasestr(headers, "delsp=\"yes"),
		};

		start += 2;
		g_string_append_len(out, at, start - at);
		at = start;
		if (!part.is_quoted_printable && !part.is_base64 && !part.is_flowed)
			continue;
		at = body_end(start, &part);
		g_autoptr(GString) body = g_string_new_len(start, at - start);

		is_text &=
			decode(&part, body, &room, out) || strcasestr(headers, "pkcs7-signature");
	}
	g_string_append(out, at);
	return is_text;
}

void mail_undo(GString *in, GString *out)
{
	read_parts(in, out);
}

bool mail_is_text(GString *in)
{
	g_autoptr(GString) out = g_string_new(NULL);

	return read_parts(in, out);
}
