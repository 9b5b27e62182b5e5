#include "gate/policy/tool.h"

#include "base/failure.h"

#include <fnmatch.h>
#include <string.h>

#define MOST_ABBREVIATED 4 /* of a command's first words */
#define FIELD(name) .offset = offsetof(struct tool, name)

/* A command line, sorted out. */
struct reading {
	const struct tool *tool;
	GPtrArray *options;  /* each with its value, if it has one, after a '=' */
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
	g_strfreev(tool->abbreviations);
	g_strfreev(tool->forbidden);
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
		{ "forbidden", key_texts, FIELD(forbidden) },
		{ "abbreviations", key_texts, FIELD(abbreviations) },
		{ "network", key_switch, FIELD(network) },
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
	    matches(tool->rehearsals, option) || matches(tool->values, option))
		return false;
	for (; globs && *globs; globs++)
		if (g_str_has_prefix(*globs, option))
			return true;
	return false;
}

static unsigned count_words(const char *text)
{
	unsigned count = 0;

	for (; (text = strchr(text, ' ')); text++)
		count++;
	return count;
}

/* The word that @word is short for, or else itself. @before has those before it, and spaces. */
static const char *spell_out(const struct tool *tool, const char *before, const char *word)
{
	for (char **form = tool->abbreviations; form && *form && word[strspn(word, "-")]; form++) {
		const char *space = strrchr(*form, ' '), *whole = space ? space + 1 : *form;
		g_autofree char *glob = g_strndup(*form, whole - *form);

		if (g_str_has_prefix(whole, word) && !fnmatch(glob, before, 0) &&
		    count_words(glob) == count_words(before))
			return whole;
	}
	return word;
}

static void spell_out_words(const struct tool *tool, char **words, unsigned count)
{
	g_autoptr(GString) before = g_string_new(NULL);

	for (unsigned i = 0; i < MIN(count, MOST_ABBREVIATED) && words[i]; i++) {
		char *whole = g_strdup(spell_out(tool, before->str, words[i]));

		g_free(words[i]);
		words[i] = whole;
		g_string_append_printf(before, "%s ", whole);
	}
}

/* Returns whether @next, which may be NULL, is its value. */
static bool add_option(struct reading *reading, const struct tool *tool, const struct word *word,
		       const struct word *next)
{
	const char *text = spell_out(tool, "", word->text), *attached = NULL;
	size_t length = strcspn(text, "=");
	GPtrArray *options = reading->options;

	reading->hidden_options |= word->cut && !text[length];
	if (text[1] == '-' || tool->whole_options) {
		/* A rule may name it as it was typed. */
		if (text != word->text)
			g_ptr_array_add(options, g_strdup(word->text));
		g_ptr_array_add(options, g_strdup(text));
		if (!text[length] && names_option(tool, tool->values, text))
			attached = "";
	} else {
		/* Of an unknown tool, -name may be one option or four. */
		if (!tool->programs)
			g_ptr_array_add(options, g_strndup(text, length));
		for (size_t i = 1; i < length && !attached; i++) {
			char *option = g_strdup_printf("-%c%s", text[i],
						       text[i + 1] == '=' ? text + length : "");

			g_ptr_array_add(options, option);
			if (names_option(tool, tool->values, option))
				attached = text + i + 1;
		}
	}
	if (attached && (*attached || next))
		g_ptr_array_add(options, g_strconcat(options->pdata[options->len - 1], "=",
						     *attached ? attached : next->text, NULL));
	return attached && !*attached;
}

static void add_script(struct reading *reading, const struct word *word)
{
	for (const char *at = word->text; *(at += strspn(at, " \t"));) {
		size_t length = strcspn(at, " \t;\n");

		if (word->cut && !at[length])
			return;
		if (length || reading->words->len)
			g_ptr_array_add(reading->words, length ? g_strndup(at, length) : NULL);
		at += MAX(length, 1);
	}
}

static struct reading read_arguments(const struct tool *tool, struct arguments arguments)
{
	struct reading reading = { tool, g_ptr_array_new_with_free_func(g_free),
				   g_ptr_array_new_with_free_func(g_free), .first_word = UINT_MAX };
	bool options_over = false, after_option = false;

	for (unsigned i = 0; i < arguments.count; i++) {
		const struct word *word = &arguments.words[i];

		if (!options_over && !strcmp(word->text, "--")) {
			options_over = true;
			after_option = false;
		} else if (!options_over && word->text[0] == '-' && word->text[1]) {
			after_option = !strchr(word->text, '=');
			i += add_option(&reading, tool, word,
					i + 1 < arguments.count ? word + 1 : NULL);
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
	spell_out_words(tool, (char **)reading.words->pdata, reading.words->len);
	return reading;
}

/* For what forbids, which counts even if it is cut short. */
static bool may_have_option(const struct tool *tool, const struct reading *reading,
			    char *const *globs)
{
	for (unsigned i = 0; globs && i < reading->options->len; i++)
		if (matches(globs, reading->options->pdata[i]) ||
		    names_option(tool, globs, reading->options->pdata[i]))
			return true;
	return false;
}

/* "--simulate=no" is no rehearsal, so for those a value counts as part of the option. */
static bool has_option(const struct reading *reading, char *const *globs, bool any_value)
{
	for (unsigned i = 0; i < reading->options->len; i++) {
		const char *given = reading->options->pdata[i];
		g_autofree char *option = g_strndup(given, strcspn(given, "="));

		if (matches(globs, given) || (any_value && matches(globs, option)))
			return true;
	}
	return false;
}

/* A form is globs for the words from @at, and an empty one for their end. */
static enum answer fits_form(const struct reading *reading, unsigned at, const char *form)
{
	g_auto(GStrv) globs = g_strsplit(*form ? form : " ", " ", -1);

	spell_out_words(reading->tool, globs, g_strv_length(globs));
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

/* An option alone is for the caller to look for. One with words after it needs them as well. */
static enum answer fits_option_form(const struct reading *reading, unsigned at, const char *form)
{
	g_auto(GStrv) parts = g_strsplit(form, " ", 2);
	enum answer words = parts[1] ? fits_form(reading, at, parts[1]) : ANSWER_YES;
	char *option[] = { parts[0], NULL };

	if (parts[1] && (has_option(reading, option, true) || has_cluster(reading, option)))
		return words;
	return reading->hidden_options ? MIN(words, ANSWER_UNSURE) : ANSWER_NO;
}

static enum answer fits_any(const struct reading *reading, unsigned at, char *const *forms)
{
	enum answer best = ANSWER_NO;

	for (; forms && *forms; forms++) {
		enum answer answer = **forms == '-' ? fits_option_form(reading, at, *forms)
						    : fits_form(reading, at, *forms);

		best = MAX(best, answer);
	}
	return best;
}

static bool begins_command(const struct reading *reading, unsigned at)
{
	return at < reading->words->len && reading->words->pdata[at] &&
	       (!at || !reading->words->pdata[at - 1]);
}

/* Whether it has one of @forms, which forbid. */
static enum answer has_form(const struct reading *reading, char *const *forms)
{
	return may_have_option(reading->tool, reading, forms) ? ANSWER_YES
							      : fits_any(reading, 0, forms);
}

static bool is_rehearsal(const struct reading *reading)
{
	return has_option(reading, reading->tool->rehearsals, false) ||
	       fits_any(reading, 0, reading->tool->rehearsals) == ANSWER_YES;
}

static enum answer is_forbidden(const struct reading *reading)
{
	return is_rehearsal(reading) ? ANSWER_NO : has_form(reading, reading->tool->forbidden);
}

static enum answer only_reads(const struct reading *reading)
{
	const struct tool *tool = reading->tool;
	enum answer changes = has_form(reading, tool->changes), forbidden = is_forbidden(reading);
	enum answer reads = ANSWER_YES - MAX(changes, forbidden);

	if (is_rehearsal(reading) || has_option(reading, tool->reads, true))
		return reads;
	for (unsigned at = 0; at == 0 || at < reading->words->len; at++) {
		enum answer fits = !at || begins_command(reading, at)
					   ? fits_any(reading, at, tool->reads)
					   : ANSWER_YES;

		reads = MIN(reads, fits);
	}
	return tool->script && reading->hidden_words ? MIN(reads, ANSWER_UNSURE) : reads;
}

enum answer tool_changes(const struct tool *tool, struct arguments arguments)
{
	g_auto(Reading) reading = read_arguments(tool, arguments);

	return tool->forbidden ? is_forbidden(&reading) : ANSWER_YES - only_reads(&reading);
}

bool tool_only_reads(const struct tool *tool, struct arguments arguments)
{
	g_auto(Reading) reading = read_arguments(tool, arguments);

	return only_reads(&reading) == ANSWER_YES;
}

static enum answer has_verb(const struct tool *tool, char *const *verbs, struct arguments arguments)
{
	g_auto(Reading) reading = read_arguments(tool, arguments);
	enum answer best = tool->script && reading.hidden_words ? ANSWER_UNSURE : ANSWER_NO;

	if (has_option(&reading, verbs, true) || has_cluster(&reading, verbs))
		return ANSWER_YES;
	for (unsigned at = 0; at <= reading.words->len; at++) {
		enum answer fits = at <= reading.maybe_values || begins_command(&reading, at)
					   ? fits_any(&reading, at, verbs)
					   : ANSWER_NO;

		best = MAX(best, fits);
	}
	return best;
}

enum answer tool_has_verb(const struct tool *tool, char *const *verbs, struct arguments arguments)
{
	static const struct tool unknown;
	enum answer described = tool ? has_verb(tool, verbs, arguments) : ANSWER_NO;
	/* What is described in part may have options that its description lacks. */
	enum answer guessed =
		!tool || tool->forbidden ? has_verb(&unknown, verbs, arguments) : ANSWER_NO;

	return MAX(described, guessed);
}

bool tool_is_excused(const struct tool *tool, char *const *verbs, struct arguments arguments)
{
	if (tool_has_verb(tool, verbs, arguments) != ANSWER_YES)
		return false;
	if (!tool || tool->forbidden)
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
	if (has_option(&reading, runner->inlines, true))
		return ANSWER_NO;
	return reading.words->len ? ANSWER_YES : reading.hidden_words ? ANSWER_UNSURE : ANSWER_NO;
}
