#include "gate/policy/tool.h"

#include "base/failure.h"

#include <fnmatch.h>
#include <string.h>

#define FIELD(name) .offset = offsetof(struct tool, name)

/* A command line, sorted out. */
struct reading {
	GPtrArray *options;  /* one that was given a value by '=' ends in '=' */
	GPtrArray *words;    /* up to the first that is cut; in a script, NULL ends each command */
	unsigned first_word; /* where it stood among the arguments */
	unsigned maybe_values; /* how many of the first words came straight after an option */
	bool hidden_options, hidden_words;
};
typedef struct reading Reading;

static void reading_clear(struct reading *reading)
{
	g_ptr_array_unref(reading->options);
	g_ptr_array_unref(reading->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

void tool_free(struct tool *tool)
{
	g_strfreev(tool->programs);
	g_strfreev(tool->values);
	g_strfreev(tool->rehearsals);
	g_strfreev(tool->reads);
	g_strfreev(tool->changes);
	g_strfreev(tool->inlines);
	g_free(tool);
}

bool tool_read_all(const struct node *list, bool runners, GPtrArray *tools, GError **err)
{
	static const struct key tool_keys[] = {
		{ "programs", key_texts, FIELD(programs) },
		{ "values", key_texts, FIELD(values) },
		{ "rehearsals", key_texts, FIELD(rehearsals) },
		{ "reads", key_texts, FIELD(reads) },
		{ "changes", key_texts, FIELD(changes) },
		{ "script", key_switch, FIELD(script) },
		{ "options_first", key_switch, FIELD(options_first) },
		{ "whole_options", key_switch, FIELD(whole_options) },
		{ 0 },
	};
	static const struct key runner_keys[] = {
		{ "programs", key_texts, FIELD(programs) },
		{ "values", key_texts, FIELD(values) },
		{ "inline", key_texts, FIELD(inlines) },
		{ "multicall", key_switch, FIELD(multicall) },
		{ 0 },
	};

	for (unsigned i = 0; i < node_length(list); i++) {
		struct tool *tool = g_new0(struct tool, 1);

		tool->options_first = runners;
		g_ptr_array_add(tools, tool);
		if (!node_read_map(node_item(list, i), runners ? runner_keys : tool_keys, tool,
				   err))
			return false;
		if (!tool->programs || !*tool->programs)
			return node_fail(node_item(list, i), err, "a tool needs its programs");
	}
	return true;
}

static bool matches(char *const *globs, const char *text)
{
	for (; globs && *globs; globs++)
		if (!fnmatch(*globs, text, 0))
			return true;
	return false;
}

const struct tool *tool_find(const GPtrArray *tools, const char *program)
{
	for (unsigned i = tools->len; i--;)
		if (matches(((const struct tool *)tools->pdata[i])->programs, program))
			return tools->pdata[i];
	return NULL;
}

/* getopt takes any unique start of a long option. */
static bool names_option(const struct tool *tool, char *const *globs, const char *given)
{
	g_autofree char *option = g_strndup(given, strcspn(given, "="));

	if (matches(globs, option))
		return true;
	if (!g_str_has_prefix(option, "--") || matches(tool->reads, option) ||
	    matches(tool->rehearsals, option))
		return false;
	for (; globs && *globs; globs++)
		if (g_str_has_prefix(*globs, option))
			return true;
	return false;
}

/* Returns whether the next word is its value. */
static bool add_option(struct reading *reading, const struct tool *tool, const struct word *word)
{
	const char *text = word->text;
	size_t length = strcspn(text, "=");

	reading->hidden_options |= word->cut && !text[length];
	if (text[1] == '-' || tool->whole_options) {
		g_ptr_array_add(reading->options, g_strndup(text, length + (text[length] == '=')));
		return !text[length] && names_option(tool, tool->values, text);
	}
	/* Of an unknown tool, -name may be one option or four. */
	if (!tool->programs)
		g_ptr_array_add(reading->options, g_strndup(text, length));
	for (size_t i = 1; i < length; i++) {
		const char option[] = { '-', text[i], text[i + 1] == '=' ? '=' : '\0', '\0' };

		g_ptr_array_add(reading->options, g_strdup(option));
		if (names_option(tool, tool->values, option))
			return !text[i + 1];
	}
	return false;
}

static void add_script(struct reading *reading, const struct word *word)
{
	for (const char *at = word->text; *(at += strspn(at, " \t"));) {
		size_t length = strcspn(at, " \t;\n");

		if (word->cut && !at[length])
			return;
		g_ptr_array_add(reading->words, length ? g_strndup(at, length) : NULL);
		at += MAX(length, 1);
	}
}

static struct reading read_arguments(const struct tool *tool, struct arguments arguments)
{
	struct reading reading = { g_ptr_array_new_with_free_func(g_free),
				   g_ptr_array_new_with_free_func(g_free), .first_word = UINT_MAX };
	bool options_over = false, after_option = false;

	for (unsigned i = 0; i < arguments.count; i++) {
		const struct word *word = &arguments.words[i];

		if (!options_over && !strcmp(word->text, "--")) {
			options_over = true;
			after_option = false;
		} else if (!options_over && word->text[0] == '-' && word->text[1]) {
			after_option = !strchr(word->text, '=');
			i += add_option(&reading, tool, word);
		} else if (!reading.hidden_words) {
			reading.first_word = MIN(reading.first_word, i);
			reading.maybe_values += after_option && !tool->programs &&
						reading.maybe_values == reading.words->len;
			if (tool->script)
				add_script(&reading, word);
			else if (!word->cut)
				g_ptr_array_add(reading.words, g_strdup(word->text));
			reading.hidden_words = word->cut;
			options_over |= tool->options_first;
			after_option = false;
		}
	}
	reading.hidden_options |= arguments.more && !options_over;
	reading.hidden_words |= arguments.more;
	return reading;
}

static bool has_option(const struct tool *tool, const struct reading *reading, char *const *globs)
{
	for (unsigned i = 0; i < reading->options->len; i++) {
		const char *given = reading->options->pdata[i];
		g_autofree char *option = g_strndup(given, strcspn(given, "="));

		/* "--simulate=no" is no rehearsal, and only what forbids may be cut short. */
		if (globs == tool->changes
			    ? names_option(tool, globs, given)
			    : matches(globs, globs == tool->rehearsals ? given : option))
			return true;
	}
	return false;
}

/* A form is globs for the words from @at, and an empty one for their end. */
static enum answer fits_form(const struct reading *reading, unsigned at, const char *form)
{
	g_auto(GStrv) globs = g_strsplit(*form ? form : " ", " ", -1);

	for (char **glob = globs; *glob; glob++, at++) {
		if (at >= reading->words->len && reading->hidden_words)
			return ANSWER_UNSURE;

		const char *word = at < reading->words->len ? reading->words->pdata[at] : NULL;
		if (!word || !**glob)
			return !word && !**glob ? ANSWER_YES : ANSWER_NO;
		if (fnmatch(*glob, word, 0))
			return ANSWER_NO;
	}
	return ANSWER_YES;
}

static enum answer fits_any(const struct reading *reading, unsigned at, char *const *forms)
{
	enum answer best = ANSWER_NO;

	for (; forms && *forms; forms++) {
		enum answer answer = **forms != '-'            ? fits_form(reading, at, *forms)
				     : reading->hidden_options ? ANSWER_UNSURE
							       : ANSWER_NO;

		best = MAX(best, answer);
	}
	return best;
}

static bool begins_command(const struct reading *reading, unsigned at)
{
	return at < reading->words->len && reading->words->pdata[at] &&
	       (!at || !reading->words->pdata[at - 1]);
}

enum answer tool_changes(const struct tool *tool, struct arguments arguments)
{
	g_auto(Reading) reading = read_arguments(tool, arguments);
	enum answer reads = tool->changes && reading.hidden_options ? ANSWER_UNSURE : ANSWER_YES;

	if (tool->changes && has_option(tool, &reading, tool->changes))
		return ANSWER_YES;
	if (!has_option(tool, &reading, tool->rehearsals) &&
	    !has_option(tool, &reading, tool->reads)) {
		for (unsigned at = 0; at == 0 || at < reading.words->len; at++) {
			enum answer fits = !at || begins_command(&reading, at)
						   ? fits_any(&reading, at, tool->reads)
						   : ANSWER_YES;

			reads = MIN(reads, fits);
		}
		if (tool->script && reading.hidden_words)
			reads = MIN(reads, ANSWER_UNSURE);
	}
	return ANSWER_YES - reads;
}

/* -rf is also -fr, and -r -f. */
static bool has_cluster(const struct reading *reading, char *const *verbs)
{
	for (; *verbs; verbs++) {
		const char *letter = **verbs == '-' ? *verbs + 1 : "?";

		while (g_ascii_isalpha(*letter) &&
		       g_ptr_array_find_with_equal_func(
			       reading->options, (char[]){ '-', *letter, '\0' }, g_str_equal, NULL))
			letter++;
		if (!*letter && letter > *verbs + 1)
			return true;
	}
	return false;
}

enum answer tool_has_verb(const struct tool *tool, char *const *verbs, struct arguments arguments)
{
	static const struct tool unknown;
	g_auto(Reading) reading = read_arguments(tool ? tool : &unknown, arguments);
	enum answer best = tool && tool->script && reading.hidden_words ? ANSWER_UNSURE : ANSWER_NO;

	if (has_option(&unknown, &reading, verbs) || has_cluster(&reading, verbs))
		return ANSWER_YES;
	for (unsigned at = 0; at <= reading.words->len; at++) {
		enum answer fits = at <= reading.maybe_values || begins_command(&reading, at)
					   ? fits_any(&reading, at, verbs)
					   : ANSWER_NO;

		best = MAX(best, fits);
	}
	return best;
}

bool tool_is_excused(const struct tool *tool, char *const *verbs, struct arguments arguments)
{
	if (tool_has_verb(tool, verbs, arguments) != ANSWER_YES)
		return false;
	if (!tool)
		return true;

	g_auto(Reading) reading = read_arguments(tool, arguments);
	for (unsigned i = 0; i < reading.options->len; i++)
		if (names_option(tool, tool->changes, reading.options->pdata[i]) &&
		    !names_option(tool, verbs, reading.options->pdata[i]))
			return false;
	for (unsigned at = 0; tool->script && at < reading.words->len; at++)
		if (begins_command(&reading, at) && fits_any(&reading, at, verbs) != ANSWER_YES &&
		    fits_any(&reading, at, tool->reads) != ANSWER_YES)
			return false;
	return !(tool->script && reading.hidden_words) &&
	       !(tool->changes && reading.hidden_options);
}

enum answer tool_runs(const struct tool *runner, struct arguments arguments, unsigned *index)
{
	g_auto(Reading) reading = read_arguments(runner, arguments);

	*index = reading.first_word;
	if (has_option(runner, &reading, runner->inlines))
		return ANSWER_NO;
	return reading.words->len ? ANSWER_YES : reading.hidden_words ? ANSWER_UNSURE : ANSWER_NO;
}
