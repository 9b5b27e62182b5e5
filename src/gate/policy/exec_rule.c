#include "gate/policy/exec_rule.h"

#include "base/failure.h"

#include <fnmatch.h>
#include <string.h>

struct reader {
	const char *text; /* as it was written */
	enum pattern_use use;
	GPtrArray *rules;
};

void exec_rule_free(struct exec_rule *rule)
{
	g_free(rule->program);
	g_strfreev(rule->verbs);
	g_free(rule);
}

/*
 * A command's options are matched apart from its words, so a verb that has both is kept with its
 * option first. A word straight after the option may also be its value.
 */
static bool add_verb(const struct reader *reader, const char *program, const char *verb,
		     GStrvBuilder *verbs, GError **err)
{
	g_auto(GStrv) words = g_strsplit(verb, " ", -1);
	g_autoptr(GString) rest = g_string_new(NULL), but_value = g_string_new(NULL);
	char **option = NULL;
	unsigned options = 0;

	for (char **word = words; *word; word++) {
		if (**word == '-' && (*word)[1]) {
			option = options++ ? option : word;
			continue;
		}
		g_string_append_printf(rest, " %s", *word);
		if (!option || word != option + 1)
			g_string_append_printf(but_value, " %s", *word);
	}
	if (!option || !words[1]) {
		g_strv_builder_add(verbs, verb);
		return true;
	}
	if (options > 1)
		return fail(
			err, FAILURE_INPUT,
			"\"%s\" would not match: a verb has one option at most; write '%s %s'%s",
			reader->text, program, *option, rest->len ? ", or its words alone" : "");

	g_autofree char *with_words = g_strconcat(*option, rest->str, NULL);
	g_autofree char *with_value = g_strconcat(*option, "=", option[1], NULL);
	g_strv_builder_add(verbs, with_words);
	if (option[1]) {
		g_autofree char *whole = g_strconcat(with_value, but_value->str, NULL);

		g_strv_builder_add(verbs, whole);
	}
	return true;
}

static bool add_rule(const struct reader *reader, const char *command, GError **err)
{
	g_auto(GStrv) parts = g_strsplit(command, " ", 2);
	g_auto(GStrv) verbs = parts[0] && parts[1] ? g_strsplit(parts[1], "|", -1) : NULL;
	g_autofree char *program = parts[0] ? g_path_get_basename(parts[0]) : NULL;
	bool good = program && !strchr(parts[0], '|') &&
		    (!strpbrk(program, ":=") || strstr(program, "[:")) && !strchr("-!", *program) &&
		    !g_str_has_suffix(parts[0], "/");

	for (char **verb = verbs; verb && *verb; verb++)
		good &= *g_strstrip(*verb) != '\0';
	if (!good)
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is not a program and its verbs, such as 'nft add|delete'; "
			    "several programs read '{curl,wget}'",
			    reader->text);

	g_autoptr(GStrvBuilder) forms = g_strv_builder_new();
	for (char **verb = verbs; verb && *verb; verb++) {
		bool repeats = g_str_has_prefix(*verb, program) && (*verb)[strlen(program)] == ' ';

		/* In 'nft add|ufw enable' the second choice may be a command of its own. */
		if (verb > verbs && strchr(*verb, ' ') && g_ascii_isalpha(**verb) &&
		    (repeats || reader->use == PATTERN_FORBIDS) && !add_rule(reader, *verb, err))
			return false;
		if (!add_verb(reader, program, *verb, forms, err))
			return false;
	}

	/* As a regular expression, ".*" is also for a use that has no word. */
	bool every_use = !verbs || (reader->use == PATTERN_FORBIDS &&
				    g_strv_contains((const char **)verbs, ".*"));
	struct exec_rule *rule = g_new(struct exec_rule, 1);
	*rule = (struct exec_rule){ g_steal_pointer(&program),
				    every_use ? NULL : g_strv_builder_end(forms) };
	g_ptr_array_add(reader->rules, rule);
	return true;
}

/* In 'systemctl stop,start' the last word may be a program or a verb, so it is taken for both. */
static bool add_list(const struct reader *reader, const char *list, GError **err)
{
	g_auto(GStrv) items = g_strsplit(list, ",", -1);
	const char *with_verbs = NULL;

	for (char **item = items; *item; item++) {
		bool lone = !strchr(g_strstrip(*item), ' ');
		g_autofree char *longer =
			lone && with_verbs ? g_strconcat(with_verbs, "|", *item, NULL) : NULL;

		if (!**item && items[1] && reader->use == PATTERN_EXCUSES)
			continue;
		if ((!longer || (!strchr(*item, '|') && **item != '-')) &&
		    !add_rule(reader, *item, err))
			return false;
		if (longer && !add_rule(reader, longer, err))
			return false;
		with_verbs = lone ? with_verbs : *item;
	}
	return true;
}

bool exec_rule_read(const char *text, enum pattern_use use, GPtrArray *rules, GError **err)
{
	g_autoptr(GRegex) gaps = g_regex_new("[^\\S\\n]+", G_REGEX_RAW, 0, NULL);
	g_autofree char *plain = g_regex_replace_literal(gaps, text, -1, 0, " ", 0, NULL);
	g_auto(GStrv) lines = g_strsplit(g_strstrip(plain), "\n", -1);

	for (char **line = lines; *line; line++) {
		const struct reader reader = { g_strstrip(*line), use, rules };
		g_auto(GStrv) lists = pattern_commands(*line, use, err);

		if (!lists)
			return false;
		for (char **list = lists; *list; list++) {
			g_autofree char *tight =
				g_regex_replace_literal(gaps, *list, -1, 0, " ", 0, NULL);

			if (!add_list(&reader, tight, err))
				return false;
		}
	}
	return *lines || fail(err, FAILURE_INPUT, "no program is named");
}

static bool is_verb_excused(const char *program, const char *verb, const GPtrArray *exceptions)
{
	for (unsigned i = 0; i < exceptions->len; i++) {
		const struct exec_rule *other = exceptions->pdata[i];

		if (!g_str_equal(other->program, program) && !g_str_equal(other->program, "*") &&
		    (strpbrk(program, "*?[") || fnmatch(other->program, program, 0)))
			continue;
		if (!other->verbs || (verb && g_strv_contains((const char **)other->verbs, verb)))
			return true;
	}
	return false;
}

bool exec_rule_is_excused(const struct exec_rule *rule, const GPtrArray *exceptions)
{
	for (char **verb = rule->verbs; verb && *verb; verb++)
		if (!is_verb_excused(rule->program, *verb, exceptions))
			return false;
	return rule->verbs || is_verb_excused(rule->program, NULL, exceptions);
}
