#include "crash/saved/record.h"

#include "crash/parse/kinds.h"
#include "crash/parse/logline.h"
#include "crash/saved/steps.h"

#include <syslog.h>

static void set_message(struct record *record, const char *value)
{
	if (!record->message)
		record->message = g_string_new(value);
}

static void set_writer(struct record *record, const char *value)
{
	bool is_kernel = !strcmp(value, "kernel") || !strcmp(value, "kern");

	record->is_of_kernel |= is_kernel;
	record->is_of_program |= !is_kernel;
}

static void set_priority(struct record *record, const char *value)
{
	record->is_of_program |= LOG_FAC(g_ascii_strtoull(value, NULL, 10)) != LOG_KERN;
}

/* The journal gives the kernel's transport to what a program has written to /dev/kmsg, too. */
static void set_transport(struct record *record, const char *value)
{
	record->is_of_program |= strcmp(value, "kernel") != 0;
}

static void set_caller(struct record *record, const char *value)
{
	g_strlcpy(record->caller, value, sizeof(record->caller));
}

static const struct field {
	const char *name;
	void (*set)(struct record *record, const char *value);
} fields[] = {
	{ "MESSAGE", set_message },
	{ "SYSLOG_IDENTIFIER", set_writer },
	{ "_TRANSPORT", set_transport },
	/* dmesg */
	{ "msg", set_message },
	{ "fac", set_writer },
	{ "pri", set_priority },
	{ "caller", set_caller },
	/* Docker, and collectors of logs */
	{ "log", set_message },
	{ "message", set_message },
};

static const struct field *field_named(const char *name, size_t length)
{
	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		if (*name == *fields[i].name && strlen(fields[i].name) == length &&
		    !memcmp(name, fields[i].name, length))
			return &fields[i];
	return NULL;
}

bool record_has_field(const char *name, size_t length)
{
	return field_named(name, length);
}

void record_set(struct record *record, const char *name, size_t length, const char *value)
{
	const struct field *field = field_named(name, length);

	if (field)
		field->set(record, value);
}

static void put_lines(const struct record *record, GString *out)
{
	char *at = record->message->str;
	bool has_begun = false;

	do {
		const char *line = line_take(&at) ?: "";

		/* A program's line that has the kernel's time passes on a guest's console. */
		if (record->is_of_program && !record->is_of_kernel &&
		    !logline_prefix(line).has_time)
			continue;
		g_string_append(out, LOGLINE_OF_KERNEL);
		if (*record->caller && strchr("TC", *record->caller))
			g_string_append_printf(out, "[%s] ", record->caller);
		/* A newline in a name that the kernel quotes starts no report. */
		if (has_begun && kind_of_line(line, KINDS_OF_SAVED_LOG, NULL))
			g_string_append_c(out, ' ');
		line_put(out, line);
		has_begun |= *line != '\0';
	} while (at && *at);
}

void record_flush(struct record *record, GString *out)
{
	if (record->message) {
		put_lines(record, out);
		g_string_free(record->message, true);
	}
	*record = (struct record){ 0 };
}
