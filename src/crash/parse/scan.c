#include "crash/parse/scan.h"

#include "crash/parse/frames.h"
#include "crash/parse/logline.h"
#include "crash/parse/partial.h"

#include <string.h>

#define CUT_HERE "------------[ cut here ]"
#define END_TRACE "---[ end trace"
#define LONGEST_PREFACE 8 /* lines */
#define MOST_AT_ONCE 16
#define LONGEST_OOPS 400 /* lines */

/* Where lines say who printed them, the reports of several tasks can be read at once. */
struct reading {
	struct partial_report *partial;
	const struct kind *kind;
	uint32_t caller; /* 0 takes every line */
	bool has_ended;
	bool is_repeat; /* the end of a report that has been seen already */
};

struct reader {
	enum kind_set set;
	GArray *readings; /* in order of their first lines */
	GPtrArray *reports;
	GPtrArray *preface; /* the lines since "cut here", or NULL */
	uint32_t preface_caller;
	bool has_seen_report; /* in this boot */
	unsigned oops_lines;  /* how many more may be those of the last oops */
};

static struct kind *kind_of(const struct logline *line, enum kind_set set, char **name)
{
	struct kind *kind = kind_of_line(line->text, set, name);

	/* With a timestamp it came through the kernel, where a program may have put it. */
	return kind && (!line->prefix.length || !kind->is_from_host) ? kind : NULL;
}

bool report_starts_in(const char *lines)
{
	const char *end = lines + strlen(lines);
	struct logline line;

	while (logline_next(&lines, end, &line))
		if (kind_of(&line, KINDS_OF_GUEST, NULL))
			return true;
	return false;
}

static struct reading *reading_at(const struct reader *reader, size_t index)
{
	return &g_array_index(reader->readings, struct reading, index);
}

/* Of a reminder and the report beside it, the one with a function stays. */
static void add_reminder(GPtrArray *reports, struct report *report)
{
	const struct report *last = reports->len ? reports->pdata[reports->len - 1] : NULL;
	bool is_again = last && !strcmp(last->kind, report->kind);

	if (is_again && !strcmp(report->title, report->kind)) {
		report_free(report);
		return;
	}
	if (is_again && !strcmp(last->title, last->kind))
		g_ptr_array_remove_index(reports, reports->len - 1);
	g_ptr_array_add(reports, report);
}

static void finish_oldest(struct reader *reader)
{
	struct reading *reading = reading_at(reader, 0);
	struct report *report = reading->is_repeat ? NULL : partial_finish(reading->partial);

	if (report && reading->kind->is_reminder)
		add_reminder(reader->reports, report);
	else if (report)
		g_ptr_array_add(reader->reports, report);
	partial_free(reading->partial);
	g_array_remove_index(reader->readings, 0);
}

/* Returns whether a report has taken the line. */
static bool offer(struct reader *reader, const struct logline *line, const struct kind *starts)
{
	for (size_t i = reader->readings->len; i--;) {
		struct reading *reading = reading_at(reader, i);

		if (reading->has_ended || (reading->caller && line->prefix.caller &&
					   reading->caller != line->prefix.caller))
			continue;
		/* A timer prints these, so they come amid other reports. */
		if (starts && starts->is_reminder && !reading->kind->is_reminder)
			continue;
		if (partial_add(reading->partial, line->text, starts)) {
			reader->has_seen_report |= g_str_has_prefix(line->text, END_TRACE) ||
						   (reading->kind->may_be_prose &&
						    !partial_is_doubted(reading->partial));
			return true;
		}
		reading->has_ended = true;
	}
	return false;
}

static bool is_doubtful(const struct reader *reader, const struct logline *line,
			const struct kind *kind)
{
	return kind->may_be_prose && reader->set == KINDS_OF_SAVED_LOG && !line->prefix.length;
}

static void begin(struct reader *reader, const struct logline *line, struct kind *kind, char *name)
{
	struct reading reading = {
		.partial = partial_new(kind, name),
		.kind = kind,
		.caller = kind->blame == BLAME_INTERRUPTED ? 0 : line->prefix.caller,
		.is_repeat = kind->is_sequel &&
			     (kind->killed_init ? reader->oops_lines > 0 : reader->has_seen_report),
	};
	g_autoptr(GPtrArray) preface = g_steal_pointer(&reader->preface);

	if (preface && reader->preface_caller == line->prefix.caller && !kind->is_from_host)
		for (size_t i = 0; i < preface->len; i++)
			partial_add_preface(reading.partial, preface->pdata[i]);
	if (is_doubtful(reader, line, kind))
		partial_doubt(reading.partial);
	partial_add(reading.partial, line->text, kind);
	g_array_append_val(reader->readings, reading);
}

static void note_preface(struct reader *reader, const struct logline *line, bool is_cut)
{
	if (is_cut || (reader->preface && reader->preface->len == LONGEST_PREFACE))
		g_clear_pointer(&reader->preface, g_ptr_array_unref);
	if (is_cut) {
		reader->preface = g_ptr_array_new_with_free_func(g_free);
		reader->preface_caller = line->prefix.caller;
	} else if (reader->preface && reader->preface_caller == line->prefix.caller) {
		g_ptr_array_add(reader->preface, g_strdup(line->text));
	}
}

static void note_history(struct reader *reader, const char *text, const struct kind *starts)
{
	bool is_new_boot = kind_is_new_boot(text);

	if (starts && starts->stage == STAGE_OOPS)
		reader->oops_lines = LONGEST_OOPS;
	reader->oops_lines = reader->oops_lines && !is_new_boot ? reader->oops_lines - 1 : 0;
	reader->has_seen_report =
		(reader->has_seen_report && !is_new_boot) || (starts && !starts->is_reminder);
}

static void read_line(struct reader *reader, const struct logline *line)
{
	g_autofree char *name = NULL;
	struct kind *starts = kind_of(line, reader->set, &name);
	bool is_cut = g_str_has_prefix(line->text, CUT_HERE);

	if (!is_cut && offer(reader, line, starts))
		g_clear_pointer(&reader->preface, g_ptr_array_unref);
	else if (starts)
		begin(reader, line, starts, g_steal_pointer(&name));
	else if (reader->set == KINDS_OF_SAVED_LOG && !reader->has_seen_report &&
		 frames_is_rip(line->text))
		begin(reader, line, kind_without_heading(), g_strdup(kind_without_heading()->name));
	else
		note_preface(reader, line, is_cut);
	note_history(reader, line->text,
		     starts && is_doubtful(reader, line, starts) ? NULL : starts);

	while (reader->readings->len > MOST_AT_ONCE ||
	       (reader->readings->len && reading_at(reader, 0)->has_ended))
		finish_oldest(reader);
}

static GPtrArray *read_reports(const char *log, size_t size, enum kind_set set, unsigned most)
{
	g_autoptr(GArray) readings = g_array_new(false, false, sizeof(struct reading));
	struct reader reader = {
		.set = set,
		.readings = readings,
		.reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free),
	};
	const char *end = log + size;
	struct logline line;

	while (reader.reports->len < most && logline_next(&log, end, &line))
		read_line(&reader, &line);
	while (readings->len)
		finish_oldest(&reader);
	g_clear_pointer(&reader.preface, g_ptr_array_unref);
	g_ptr_array_set_size(reader.reports, MIN(reader.reports->len, most));
	return reader.reports;
}

GPtrArray *report_find_in_restored(const GString *log, unsigned most)
{
	return read_reports(log->str, log->len, KINDS_OF_SAVED_LOG, most);
}

struct report *report_find(const char *console)
{
	g_autoptr(GPtrArray) reports = read_reports(console, strlen(console), KINDS_OF_GUEST, 1);

	return reports->len ? g_ptr_array_steal_index(reports, 0) : NULL;
}
