#include "trace/strace/parse/value.h"

#include "arch/arch.h"

#include <linux/ioctl.h>
#include <linux/quota.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 63
#define MOST_OPERANDS 4
#define FIRST_REALTIME_SIGNAL 32 /* the kernel's; the C library keeps the first few to itself */

struct reader {
	const char *at;
	bool unread, in_macro;
};

static bool take(struct reader *reader, const char *text)
{
	size_t length = strlen(text);

	if (strncmp(reader->at, text, length) != 0)
		return false;
	reader->at += length;
	return true;
}

static bool find_signal(const char *name, uint64_t *value)
{
	if (g_str_has_prefix(name, "RT_") || !strcmp(name, "RTMIN")) {
		*value = FIRST_REALTIME_SIGNAL + strtoul(name + strlen("RT_"), NULL, 10);
		return true;
	}
	if (!strcmp(name, "IO"))
		name = "POLL";
	for (int number = 1; number < FIRST_REALTIME_SIGNAL; number++) {
		if (!g_strcmp0(sigabbrev_np(number), name)) {
			*value = number;
			return true;
		}
	}
	return false;
}

static bool find_name(const char *name, uint64_t *value)
{
	const struct abi_constant *constant = abi_constant(name);

	*value = constant ? constant->value : 0;
	return constant || !strcmp(name, "NULL") ||
	       (g_str_has_prefix(name, "SIG") && find_signal(name + strlen("SIG"), value));
}

static void read_name(struct reader *reader, char name[LONGEST_NAME + 1])
{
	size_t length = 0;

	for (; g_ascii_isalnum(*reader->at) || *reader->at == '_'; reader->at++)
		if (length < LONGEST_NAME)
			name[length++] = *reader->at;
	name[length] = '\0';
}

static uint64_t read_flags(struct reader *reader);

static uint64_t read_macro(struct reader *reader, const char *name)
{
	uint64_t of[MOST_OPERANDS] = { 0 };
	size_t count = 0;

	reader->in_macro = true;
	do
		of[count++] = read_flags(reader);
	while (count < MOST_OPERANDS && take(reader, ", "));
	reader->in_macro = false;
	reader->unread |= !take(reader, ")");
	if (!strcmp(name, "_IOC"))
		return _IOC(of[0], of[1], of[2], of[3]);
	if (!strcmp(name, "QCMD"))
		return QCMD(of[0], of[1]);
	reader->unread = true;
	return 0;
}

static uint64_t read_term(struct reader *reader)
{
	char name[LONGEST_NAME + 1];
	uint64_t value = 0;

	if (g_ascii_isdigit(reader->at[*reader->at == '-'])) {
		value = strtoull(reader->at, (char **)&reader->at, 0);
	} else {
		read_name(reader, name);
		if (!reader->in_macro && take(reader, "("))
			return read_macro(reader, name);

		/* Several ioctls may have one number. */
		bool known = find_name(name, &value);
		while (take(reader, " or ")) {
			read_name(reader, name);
			known = known || find_name(name, &value);
		}
		reader->unread |= !known;
	}

	const char *end = take(reader, " /* ") ? strstr(reader->at, "*/") : NULL;
	reader->at = end ? end + 2 : reader->at;
	return value;
}

static uint64_t read_flags(struct reader *reader)
{
	uint64_t value = 0;

	do {
		uint64_t term = read_term(reader);

		value |= take(reader, "<<") ? term << (read_term(reader) & 63) : term;
	} while (take(reader, "|"));
	return value;
}

bool strace_read_number(const char *text, uint64_t *value)
{
	struct reader reader = { .at = text };

	if (*text && strchr("\"{[~", *text)) {
		*value = STRACE_SOME_POINTER;
		return true;
	}
	*value = read_flags(&reader);
	return !reader.unread && strchr(",)]}< ", *reader.at);
}

bool strace_read_field(const char *text, const char *name, uint64_t *value)
{
	const char *field = strace_find_field(text, name);

	*value = 0;
	return field && strace_read_number(field, value);
}

int strace_translated_pid(const char *text)
{
	char *end;

	text += strcspn(text, " ,)");
	if (!g_str_has_prefix(text, " /* "))
		return 0;

	long pid = strtol(text + strlen(" /* "), &end, 10);
	return pid > 0 && pid <= STRACE_LARGEST_PID && strstr(end, " in strace's PID NS") ? pid : 0;
}
