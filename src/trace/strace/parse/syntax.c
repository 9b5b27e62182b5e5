#include "trace/strace/parse/syntax.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_spaces(const char *at)
{
	while (*at == ' ' || *at == '\t')
		at++;
	return at;
}

static unsigned char next_byte(const char **text)
{
	static const char letters[] = "fnrtv", codes[] = "\f\n\r\t\v";
	const char *at = *text;
	unsigned char byte = *at++;

	if (byte == '\\' && at[0] == 'x' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
		byte = g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]);
		at += 3;
	} else if (byte == '\\' && g_ascii_isdigit(*at)) {
		byte = 0;
		for (int digits = 0; digits < 3 && *at >= '0' && *at <= '7'; digits++)
			byte = byte * 8 + *at++ - '0';
	} else if (byte == '\\' && *at) {
		byte = strchr(letters, *at) ? codes[strchr(letters, *at) - letters] : *at;
		at++;
	}
	*text = at;
	return byte;
}

/* Reads up to an unescaped @close. Returns where it stopped. */
static const char *unescape(const char *at, char close, GString *bytes)
{
	while (*at && *at != close)
		g_string_append_c(bytes, next_byte(&at));
	return at;
}

void strace_unescape(struct span text, char *buffer, size_t size)
{
	while (text.start < text.end && --size)
		*buffer++ = next_byte(&text.start);
	*buffer = '\0';
}

static const char *skip_through(const char *at, char close)
{
	while (*at && *at != close)
		at += 1 + (*at == '\\' && at[1]);
	return at + (*at != '\0');
}

/* A pid, and with -Y its name in angle brackets. */
static const char *read_process(const char *at, struct process *process)
{
	char *end;

	process->pid = MIN(strtol(at, &end, 10), STRACE_LARGEST_PID);
	if (*end != '<')
		return end;

	g_autoptr(GString) name = g_string_new(NULL);
	at = unescape(end + 1, '>', name);
	g_strlcpy(process->name, name->str, sizeof(process->name));
	return at + (*at != '\0');
}

const char *strace_skip_leader(const char *line, struct process *process, bool *bare_pid)
{
	size_t digits = strspn(line, G_CSET_DIGITS);
	const char *at = line;

	*process = (struct process){ 0 };
	/* A time in whole seconds is longer than any pid, or else starts with a space. */
	*bare_pid = digits && digits < 8 && *line != '0' && line[digits] &&
		    strchr(" \t<", line[digits]);
	if (*bare_pid)
		at = read_process(line, process);
	for (;;) {
		at = skip_spaces(at);
		if (g_ascii_isdigit(*at))
			at += strspn(at, G_CSET_DIGITS ":.,");
		else if (g_str_has_prefix(at, "(+"))
			at = skip_through(at, ')');
		else if (g_str_has_prefix(at, "[pid "))
			at = skip_through(read_process(at + strlen("[pid "), process), ']');
		else if (*at == '[' && !g_str_has_prefix(at, "[ Process"))
			at = skip_through(at, ']');
		else
			return at;
	}
}

const char *strace_read_name(const char *text, const char *end, char name[ABI_NAME_SIZE])
{
	size_t length = 0;

	while (g_ascii_islower(text[length]) || g_ascii_isdigit(text[length]) ||
	       text[length] == '_')
		length++;

	/* An x86-64 call that an x32 process makes is marked so. */
	const char *after = text + length + (g_str_has_prefix(text + length, "#64") ? 3 : 0);
	if (!length || length >= ABI_NAME_SIZE || strncmp(after, end, strlen(end)) != 0)
		return NULL;
	memcpy(name, text, length);
	name[length] = '\0';
	return after + strlen(end);
}

/* What -y or -Y adds to a number. In a path '>' is escaped; a socket's has arrows and quotes. */
static const char *skip_annotation(const char *at)
{
	if (*at == '/' || *at == '\\')
		return skip_through(at, '>');
	while (*at && (*at != '>' || at[-1] == '-'))
		at = *at == '"' ? skip_through(at + 1, '"') : at + 1 + (*at == '\\' && at[1]);
	return at + (*at != '\0');
}

/* Stops at the comma or closing bracket that ends an item, or at the end of the text. */
static const char *skip_item(const char *start)
{
	const char *at = start, *close;

	for (size_t depth = 0; *(at += strcspn(at, "\"<()[]{},/"));) {
		char mark = *at++;

		if (mark == '"')
			at = skip_through(at, '"');
		else if (mark == '<' && at - start > 1 && *at != '<' && !strchr(" <", at[-2]))
			at = skip_annotation(at);
		else if (mark == '/' && *at == '*')
			at = (close = strstr(at, "*/")) ? close + 2 : strchr(at, '\0');
		else if (strchr("([{", mark))
			depth++;
		else if (strchr(")]},", mark) && !depth)
			return at - 1;
		else if (strchr(")]}", mark))
			depth--;
	}
	return at;
}

bool strace_next_item(const char **at, struct span *item)
{
	item->start = skip_spaces(*at + (**at == ','));
	*at = item->end = skip_item(item->start);
	return item->end > item->start || **at == ',';
}

bool strace_split_call(const char *text, struct strace_call *call)
{
	struct span item;

	for (int i = 0; i < STRACE_ARGUMENTS; i++)
		call->arguments[i].start = call->arguments[i].end = "";
	for (int i = 0; strace_next_item(&text, &item); i++) {
		/* With -N, each has its name before it. */
		const char *equals = item.start;

		while (g_ascii_islower(*equals) || *equals == '_' ||
		       (equals > item.start && g_ascii_isdigit(*equals)))
			equals++;
		if (i < STRACE_ARGUMENTS)
			call->arguments[i] =
				(struct span){ *equals == '=' ? equals + 1 : item.start, item.end };
	}
	if (*text != ')' || !g_str_has_prefix(text = skip_spaces(text + 1), "= "))
		return false;
	call->result = text + 2;
	return true;
}

const char *strace_find_field(const char *text, const char *name)
{
	size_t length = strlen(name);
	struct span item;

	if (*text++ == '{')
		while (strace_next_item(&text, &item))
			if (!strncmp(item.start, name, length) && item.start[length] == '=')
				return item.start + length + 1;
	return NULL;
}

int strace_read_id(const char *text)
{
	return g_ascii_isdigit(*text) ? (int)MIN(strtoul(text, NULL, 0), G_MAXINT) : -1;
}

struct span strace_result_span(const struct strace_call *call)
{
	const char *end = call->result + strspn(call->result, G_CSET_DIGITS);

	if (*end == '<')
		end = skip_annotation(end + 1);
	return (struct span){ call->result, end };
}

int strace_error(const char *result)
{
	if (*result != '?' && *result != '-')
		return 0;
	if (g_str_has_prefix(result, "? E"))
		return EINTR;
	if (!g_str_has_prefix(result, "-1 E") && !g_str_has_prefix(result, "-1 (errno"))
		return 0;

	g_autofree char *name = g_strndup(result + 3, strcspn(result + 3, " "));
	int error = abi_errno(name);
	return error ? error : EIO;
}

GString *strace_read_bytes(const char *text, bool *cut)
{
	if (*text != '"')
		return NULL;

	GString *bytes = g_string_new(NULL);
	const char *end = unescape(text + 1, '"', bytes);
	if (cut)
		*cut = !*end || g_str_has_prefix(end, "\"...");
	return bytes;
}

char *strace_read_text(const char *text, bool *cut)
{
	GString *bytes = strace_read_bytes(text, cut);

	return bytes ? g_string_free(bytes, false) : NULL;
}

char *strace_read_whole_text(const char *text)
{
	bool cut = false;
	g_autofree char *bytes = strace_read_text(text, &cut);

	return cut ? NULL : g_steal_pointer(&bytes);
}

char *strace_read_fd_path(struct span descriptor)
{
	const char *open = memchr(descriptor.start, '<', descriptor.end - descriptor.start);

	if (!open)
		return NULL;

	/* -yy adds a device's numbers after a '<' of its own. */
	g_autofree char *escaped = g_strndup(open + 1, strcspn(open + 1, "<>"));
	const char *after = skip_annotation(open + 1);
	GString *path = g_string_new(NULL);
	unescape(escaped, '\0', path);
	if (*path->str != '/' || g_str_has_prefix(after, "(deleted)") ||
	    g_str_has_suffix(path->str, " (deleted)"))
		g_string_truncate(path, 0);
	return g_string_free(path, false);
}

const char *strace_settle_name(const char *name, bool compat, char *spare)
{
	uint32_t number;

	if (!abi_read_number(name, &number))
		return name;
	return abi_spell(slot_of(compat, number, ABI_CARRIED), number, spare);
}
