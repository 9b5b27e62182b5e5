#include "repro/journal.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A trial is one line of JSON. */
#define TRIAL_FORMAT "{ss sf si si sI si sb so}"
#define REPORT_FORMAT "{ss ss ss sb sb}"

struct journal {
	char *path, *text;
	size_t recalled; /* bytes of @text */
	bool is_live;    /* the file has no more for this attempt */
	int64_t started_at;
};

struct journal *journal_open(const char *path)
{
	struct journal *journal = g_new0(struct journal, 1);
	g_autofree char *folder = g_path_get_dirname(path);

	g_mkdir_with_parents(folder, 0777);
	journal->path = g_strdup(path);
	journal->is_live = !g_file_get_contents(path, &journal->text, NULL, NULL);
	journal->started_at = g_get_monotonic_time();
	return journal;
}

void journal_free(struct journal *journal)
{
	if (!journal)
		return;
	g_free(journal->path);
	g_free(journal->text);
	g_free(journal);
}

static char *digest_of(const char *what)
{
	return g_compute_checksum_for_string(G_CHECKSUM_SHA1, what, -1);
}

static struct report *unpack_report(json_t *object)
{
	const char *title, *kind, *text;
	int in_call, lacks_owner;

	if (json_unpack(object, REPORT_FORMAT, "title", &title, "kind", &kind, "text", &text,
			"in_call", &in_call, "lacks_owner", &lacks_owner))
		return NULL;
	return g_memdup2(&(struct report){ g_strdup(title), g_strdup(kind), g_strdup(text), in_call,
					   .lacks_owner = lacks_owner },
			 sizeof(struct report));
}

static bool unpack_trial(struct journal *journal, json_t *trial, const char *what,
			 struct outcome *outcome)
{
	g_autofree char *wanted = digest_of(what);
	const char *digest;
	double seconds;
	int state, ms, call, blocked;
	json_int_t steps;
	json_t *report;

	if (json_unpack(trial, TRIAL_FORMAT, "of", &digest, "seconds", &seconds, "state", &state,
			"ms", &ms, "steps", &steps, "call", &call, "blocked", &blocked, "report",
			&report) ||
	    !g_str_equal(digest, wanted))
		return false;
	*outcome = (struct outcome){ state, unpack_report(report), ms, steps,
				     call,  .blocked = blocked };
	journal->started_at = g_get_monotonic_time() - seconds * G_TIME_SPAN_SECOND;
	return true;
}

bool journal_recall(struct journal *journal, const char *what, struct outcome *outcome)
{
	if (journal->is_live)
		return false;

	const char *line = journal->text + journal->recalled, *end = strchr(line, '\n');
	json_auto_t *trial = end ? json_loadb(line, end - line, 0, NULL) : NULL;

	if (trial && unpack_trial(journal, trial, what, outcome)) {
		journal->recalled += end + 1 - line;
		return true;
	}
	journal->is_live = true;
	if (truncate(journal->path, journal->recalled))
		unlink(journal->path);
	return false;
}

static json_t *pack_report(const struct report *report)
{
	return report ? json_pack(REPORT_FORMAT, "title", report->title, "kind", report->kind,
				  "text", report->text, "in_call", report->in_call, "lacks_owner",
				  report->lacks_owner)
		      : json_null();
}

void journal_add(struct journal *journal, const char *what, const struct outcome *outcome)
{
	g_autofree char *digest = digest_of(what);
	json_auto_t *trial =
		json_pack(TRIAL_FORMAT, "of", digest, "seconds", journal_seconds(journal), "state",
			  outcome->state, "ms", outcome->ms, "steps",
			  (json_int_t)outcome->steps_begun, "call", outcome->call, "blocked",
			  outcome->blocked, "report", pack_report(outcome->report));
	FILE *file = fopen(journal->path, "ae");

	if (!file)
		return;
	json_dumpf(trial, file, JSON_COMPACT);
	fputc('\n', file);
	fclose(file);
}

double journal_seconds(const struct journal *journal)
{
	return (double)(g_get_monotonic_time() - journal->started_at) / G_TIME_SPAN_SECOND;
}
