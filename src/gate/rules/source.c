/* The rule "source": no line of the given files may match a forbidden pattern. */
#include "base/folder.h"
#include "base/text/printable.h"
#include "base/textfile.h"
#include "base/walk.h"
#include "gate/rules/rule.h"

#include <string.h>
#include <unistd.h>

#define LARGEST_FILE (16 << 20)
#define LONGEST_SHOWN 200

struct search {
	const struct source *source;
	struct rule *rule;
	uint64_t files, matches;
};

static const GRegex *first_match(struct search *search, const GPtrArray *patterns, const char *line)
{
	for (unsigned i = 0; i < patterns->len; i++) {
		g_autoptr(GError) cause = NULL;

		if (g_regex_match_full(patterns->pdata[i], line, -1, 0, 0, NULL, &cause))
			return patterns->pdata[i];
		if (cause)
			rule_decide(search->rule, OUTCOME_INCONCLUSIVE, "%s", cause->message);
	}
	return NULL;
}

static void search_line(struct search *search, const char *path, unsigned number, char *line)
{
	const GRegex *pattern = first_match(search, search->source->patterns, line);

	if (!pattern || first_match(search, search->source->exceptions, line) ||
	    ++search->matches > MOST_FINDINGS)
		return;

	g_autofree char *shown = g_strndup(g_strstrip(line), LONGEST_SHOWN);
	g_autofree char *literal = g_regex_escape_string(shown, -1);
	g_autofree char *fix = finding_fix("except", literal);
	struct finding *finding =
		rule_add_finding(search->rule, fix, "%s:%u: `%s` matches %s", path, number, shown,
				 g_regex_get_pattern(pattern));
	finding->file = printable_line(path);
	finding->line = number;
}

/* A line that ends in a backslash goes on in the next. */
static void search_file(struct search *search, const char *path, bool hidden)
{
	g_autoptr(GError) cause = NULL;
	g_autofree char *text = textfile_read(path, LARGEST_FILE, &cause);
	g_auto(GStrv) lines = text ? g_strsplit_set(text, "\n", -1) : NULL;
	g_autoptr(GString) joined = g_string_new(NULL);

	if (!text && hidden && !access(path, R_OK))
		return;
	if (!text)
		rule_decide(search->rule, OUTCOME_INCONCLUSIVE, "%s", cause->message);
	search->files++;
	for (unsigned i = 0, first = 0; lines && lines[i]; i++) {
		g_string_append(joined, g_strchomp(lines[i]));
		if (g_str_has_suffix(lines[i], "\\") && lines[i + 1]) {
			g_string_truncate(joined, joined->len - 1);
			continue;
		}
		search_line(search, path, first + 1, joined->str);
		g_string_truncate(joined, 0);
		first = i + 1;
	}
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Within a folder, history is left out, and so is a hidden file that is no text, as .DS_Store. */
static void search_trees(struct search *search, char *const *roots)
{
	static const char *const histories[] = { ".git", ".hg", ".svn", ".bzr", NULL };
	g_autoptr(FTS) walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_names);

	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		entry->fts_number = entry->fts_level &&
				    (*entry->fts_name == '.' || entry->fts_parent->fts_number);
		if (entry->fts_level && g_strv_contains(histories, entry->fts_name))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F)
			search_file(search, entry->fts_path, entry->fts_number);
		else if (entry->fts_errno)
			rule_decide(search->rule, OUTCOME_INCONCLUSIVE, "%s: %s", entry->fts_path,
				    g_strerror(entry->fts_errno));
	}
}

static char *glob_from(const char *folder, const char *files)
{
	g_autofree char *literal = folder_as_glob(folder);

	return *files == '/' || g_str_has_prefix(files, "~/") || !strcmp(folder, ".")
		       ? g_strdup(files)
		       : g_build_filename(literal, files, NULL);
}

static void report_source(const struct source *source, struct verdict *verdict)
{
	struct search search = { source, verdict_add(verdict, "source"), 0, 0 };

	for (unsigned i = 0; i < source->files->len; i++) {
		g_autofree char *files = glob_from(source->folder, source->files->pdata[i]);
		g_auto(glob_t) found = { 0 };
		uint64_t before = search.files;

		if (!pattern_find(files, &found))
			rule_decide(search.rule, OUTCOME_INCONCLUSIVE,
				    "cannot read a folder in which %s might match", files);
		if (found.gl_pathc)
			search_trees(&search, found.gl_pathv);
		if (search.files == before)
			rule_decide(search.rule, OUTCOME_INCONCLUSIVE, "no file matches %s", files);
	}
	if (search.matches)
		rule_decide(search.rule, OUTCOME_FAIL, COUNTED("line") " with a forbidden pattern",
			    PLURAL(search.matches));
	rule_decide(search.rule, OUTCOME_PASS, "no forbidden pattern in " COUNTED("file"),
		    PLURAL(search.files));
}

static void report(G_GNUC_UNUSED void *state, const struct session *session,
		   struct verdict *verdict)
{
	for (unsigned i = 0; i < session->policy->sources->len; i++)
		report_source(session->policy->sources->pdata[i], verdict);
}

static bool is_set(const struct policy *policy)
{
	return policy->sources->len;
}

const struct rule_ops source_rule = {
	.is_set = is_set,
	.report = report,
};
