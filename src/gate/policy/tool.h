/* Reads a command line as its tool would: which words are options, and which is the verb. */
#pragma once
#include "gate/yaml/node.h"
#include "trace/event.h"

/* Each list holds globs, and may be NULL. trapline-policy(5) explains them. */
struct tool {
	char **programs;
	char **values, **rehearsals, **reads, **changes, **abbreviations;
	char **forbidden; /* if not NULL, the tool is described only in part */
	char **inlines;   /* of a runner */
	bool script, options_first, whole_options, multicall;
	bool network; /* all that it changes lies in its network namespace */
};

/* The words after a program's name. */
struct arguments {
	const struct word *words;
	unsigned count;
	bool more; /* the source kept only those */
};

/* UNSURE if it depends on what the source left out. */
enum answer {
	ANSWER_NO,
	ANSWER_UNSURE,
	ANSWER_YES
};

/* Adds the tools, or the runners, of a list to @tools, which frees them with tool_free(). */
bool tool_read_all(const struct node *list, bool runners, GPtrArray *tools, GError **err);
void tool_free(struct tool *tool);

/* The last of @tools that describes @program, or NULL. */
const struct tool *tool_find(const GPtrArray *tools, const char *program);

/* Whether deny_tools forbids the command. */
enum answer tool_changes(const struct tool *tool, struct arguments arguments);

/* Whether it is known to change nothing. Of a tool that is described in part, it may be neither. */
bool tool_only_reads(const struct tool *tool, struct arguments arguments);

/* Whether the command has one of @verbs, such as "add", "app update" or "-r". @tool may be NULL. */
enum answer tool_has_verb(const struct tool *tool, char *const *verbs, struct arguments arguments);

/* Whether it has one of @verbs, and changes nothing besides by a further command or option. */
bool tool_is_excused(const struct tool *tool, char *const *verbs, struct arguments arguments);

/* Whether @runner runs a program that a word names, and in @index which word. */
enum answer tool_runs(const struct tool *runner, struct arguments arguments, unsigned *index);
