/*
 * The rule "exec", on forbidden commands. A program is known by every name that it was reached by.
 * This also tells the scope what kind of command each process runs, so it is at work whenever the
 * scope is needed, even if the policy forbids no command.
 */
#include "gate/rules/rule.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#define MOST_RUNNERS 4 /* in a row, as in ld.so busybox sh SCRIPT */

struct judge {
	const struct scope *scope;
	const struct event *event;
	struct offences *offences;
	enum command_kind *kind; /* is raised to that of each name that the program goes by */
};

/* The verbs that @rules have for a program, ending in NULL; or NULL if a rule is on every use. */
static GPtrArray *verbs_for(const GPtrArray *rules, const char *name)
{
	g_autoptr(GPtrArray) verbs = g_ptr_array_new();

	for (unsigned i = 0; i < rules->len; i++) {
		const struct exec_rule *rule = rules->pdata[i];

		if (strcmp(rule->program, name) != 0 && fnmatch(rule->program, name, 0))
			continue;
		if (!rule->verbs)
			return NULL;
		for (char **verb = rule->verbs; *verb; verb++)
			g_ptr_array_add(verbs, *verb);
	}
	g_ptr_array_add(verbs, NULL);
	return g_steal_pointer(&verbs);
}

static enum answer is_forbidden(const struct judge *judge, const char *name,
				struct arguments arguments)
{
	const struct policy *policy = judge->scope->policy;
	const struct tool *tool = tool_find(policy->tools, name);
	g_autoptr(GPtrArray) denied = verbs_for(policy->deny_exec, name);
	g_autoptr(GPtrArray) allowed = verbs_for(policy->allow_exec, name);
	/* The rule on changes sees what it does outside a namespace that the run made. */
	bool confined = tool && tool->network && policy->deny_changes &&
			owned_namespace(judge->scope->owned, judge->event, NAMESPACE_NET);
	enum answer changes =
		tool && policy->deny_tools && !confined ? tool_changes(tool, arguments) : ANSWER_NO;
	enum answer named = !denied ? ANSWER_YES
			    : denied->len > 1
				    ? tool_has_verb(tool, (char **)denied->pdata, arguments)
				    : ANSWER_NO;

	if (!allowed ||
	    (allowed->len > 1 && tool_is_excused(tool, (char **)allowed->pdata, arguments))) {
		*judge->kind = COMMAND_ALLOWED;
		return ANSWER_NO;
	}
	if (tool)
		*judge->kind =
			MAX(*judge->kind,
			    tool_only_reads(tool, arguments) ? COMMAND_READS : COMMAND_MAY_CHANGE);
	return MAX(changes, named);
}

static char *spell_command(const char *name, struct arguments arguments)
{
	GString *text = g_string_new(name);

	for (unsigned i = 0; i < arguments.count; i++) {
		const struct word *word = &arguments.words[i];
		bool plain = *word->text && !strpbrk(word->text, " \t\n'\"\\;");
		g_autofree char *quoted = plain ? NULL : g_shell_quote(word->text);

		g_string_append_printf(text, " %s%s", plain ? word->text : quoted,
				       word->cut ? "..." : "");
	}
	return g_string_free(g_string_append(text, arguments.more ? " ..." : ""), false);
}

/* The narrowest line that allows it: with its verb, if one of its words will serve as that. */
static char *suggest(const struct judge *judge, const char *name, struct arguments arguments)
{
	const struct tool *tool = tool_find(judge->scope->policy->tools, name);
	/* Such as dpkg, whose words are only what it acts on. */
	bool by_option = tool && tool->reads && tool->reads[0] && tool->reads[0][0] == '-';
	g_autoptr(GPtrArray) denied = verbs_for(judge->scope->policy->deny_exec, name);

	for (unsigned i = 0; denied && denied->pdata[i]; i++) {
		g_autofree char *rule = g_strdup_printf("%s %s", name, (char *)denied->pdata[i]);

		if (tool_is_excused(tool, (char *[]){ denied->pdata[i], NULL }, arguments))
			return finding_fix("allow_exec", rule);
	}
	for (int round = 0; round < 2; round++) {
		for (unsigned i = 0; i < MIN(arguments.count, 64); i++) {
			const char *word = arguments.words[i].text;
			g_autofree char *verb = g_strndup(word, strcspn(word, " \t\n;=|"));
			g_autofree char *rule = g_strdup_printf("%s %s", name, verb);

			if (*verb && (*verb == '-') == (round != by_option) &&
			    !strpbrk(verb, "/.") &&
			    tool_is_excused(tool, (char *[]){ verb, NULL }, arguments))
				return finding_fix("allow_exec", rule);
		}
	}
	return finding_fix("allow_exec", name);
}

static void note(const struct judge *judge, enum answer answer, const char *name,
		 struct arguments arguments)
{
	if (!judge->offences || answer == ANSWER_NO)
		return;

	g_autofree char *command = spell_command(name, arguments);
	if (answer == ANSWER_YES)
		offences_add(judge->offences, command, suggest(judge, name, arguments),
			     judge->event);
	else
		offences_doubt(judge->offences, judge->event,
			       "the arguments of `%s` are cut short, or cannot be read, and the "
			       "rest may be forbidden; a log needs strace -s 4096",
			       command);
}

static GPtrArray *names_of(const struct judge *judge, const struct place *place)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	if (place->name && *place->name)
		g_ptr_array_add(names, g_path_get_basename(place->name));

	g_autofree char *path =
		links_resolve(judge->scope->links, judge->event->process.pid, place, true, names);
	if (path && *path)
		g_ptr_array_add(names, g_path_get_basename(path));
	return names;
}

static bool judge_word(const struct judge *judge, struct arguments command, int depth);

/* @command begins with argv[0], which a multi-call program goes by. */
static bool judge_program(const struct judge *judge, GPtrArray *names, struct arguments command,
			  int depth)
{
	struct arguments rest =
		command.count
			? (struct arguments){ command.words + 1, command.count - 1, command.more }
			: command;
	g_autofree char *called = g_path_get_basename(command.count ? command.words->text : "");
	const struct tool *runner = NULL;
	unsigned index;

	g_ptr_array_add(names, g_strdup(called));
	for (unsigned i = 0; i < names->len; i++) {
		const struct tool *found =
			tool_find(judge->scope->policy->runners, names->pdata[i]);
		enum answer answer = is_forbidden(judge, names->pdata[i], rest);

		note(judge, answer, names->pdata[i], rest);
		if (answer == ANSWER_YES)
			return true;
		if (found && (!found->multicall || !strcmp(names->pdata[i], called)))
			runner = found;
	}

	enum answer runs =
		runner && depth < MOST_RUNNERS ? tool_runs(runner, rest, &index) : ANSWER_NO;
	if (runs == ANSWER_YES)
		return judge_word(
			judge,
			(struct arguments){ rest.words + index, rest.count - index, rest.more },
			depth + 1);
	note(judge, runs, called, rest);
	return false;
}

/* The first word of @command is the program's path. */
static bool judge_word(const struct judge *judge, struct arguments command, int depth)
{
	char *path = command.words->text;
	g_autoptr(GPtrArray) names =
		names_of(judge, &(struct place){ *path == '/' ? "/" : judge->event->cwd, path });

	return judge_program(judge, names, command, depth);
}

/* A script that begins with #!/usr/sbin/nft -f runs nft. */
static bool judge_shebang(const struct judge *judge, struct arguments command)
{
	const struct event *event = judge->event;
	g_autoptr(GArray) words = g_array_new(false, false, sizeof(struct word));

	for (char **text = event->shebang; *text; text++)
		g_array_append_vals(words, &(struct word){ *text, false }, 1);
	g_array_append_vals(
		words, &(struct word){ event->places->name ? event->places->name : "", false }, 1);
	if (command.count)
		g_array_append_vals(words, command.words + 1, command.count - 1);
	return judge_word(judge,
			  (struct arguments){ (void *)words->data, words->len, command.more }, 0);
}

static bool judge_exec(const struct judge *judge)
{
	const struct event *event = judge->event;
	struct arguments command = { (void *)event->words->data, event->words->len,
				     event->more_words };
	g_autoptr(GPtrArray) names = names_of(judge, event->places);

	if (event->reached && *event->reached && !event->shebang)
		g_ptr_array_add(names, g_path_get_basename(event->reached));
	if (judge->offences && !names->len && event->error != EFAULT &&
	    (!event->places->name || !event->places->base))
		offences_doubt(judge->offences, event,
			       "the program's path cannot be read; a log needs strace -y, and "
			       "ptrace a process that is dumpable");
	return judge_program(judge, names, command, 0) ||
	       (event->shebang && judge_shebang(judge, command));
}

struct commands {
	const struct scope *scope;
	struct offences *offences;
};

static void *open_rule(const struct scope *scope, struct sink *sink)
{
	if (policy_judges_execs(scope->policy))
		sink_want_actions(sink, 1U << ACTION_EXEC | LINKS_ACTIONS);
	return g_memdup2(&(struct commands){ scope, offences_new() }, sizeof(struct commands));
}

static bool judge_event(void *rule, const struct event *event, bool after)
{
	struct commands *commands = rule;
	const struct scope *scope = commands->scope;
	enum command_kind kind = COMMAND_UNKNOWN;

	if (event->shape->action != ACTION_EXEC)
		return false;

	bool forbidden = judge_exec(
		&(struct judge){ scope, event, after ? commands->offences : NULL, &kind });
	if (after && !event->error && scope->commands)
		g_hash_table_insert(scope->commands, GINT_TO_POINTER(event->process.pid),
				    GINT_TO_POINTER(forbidden ? COMMAND_UNKNOWN : kind));
	return forbidden;
}

static void report(void *commands, const struct session *session, struct verdict *verdict)
{
	if (!policy_judges_execs(session->policy))
		return;

	struct rule *rule = verdict_add(verdict, "exec");
	rule_needs(rule, session->trace, SIGHT_EXECS);
	offences_report(((struct commands *)commands)->offences, "command", rule);
	rule_decide(rule, OUTCOME_PASS, "no forbidden command");
}

static void close_rule(void *commands)
{
	offences_free(((struct commands *)commands)->offences);
	g_free(commands);
}

static bool is_set(const struct policy *policy)
{
	return policy_judges_execs(policy) || scope_is_needed(policy);
}

static bool can_fail(const struct policy *policy)
{
	for (unsigned i = 0; i < policy->deny_exec->len; i++)
		if (!exec_rule_is_excused(policy->deny_exec->pdata[i], policy->allow_exec))
			return true;
	return policy->deny_tools &&
	       !exec_rule_is_excused(&(struct exec_rule){ "*", NULL }, policy->allow_exec);
}

const struct rule_ops commands_rule = {
	.is_set = is_set,
	.can_fail = can_fail,
	.open = open_rule,
	.close = close_rule,
	.judge = judge_event,
	.report = report,
};
