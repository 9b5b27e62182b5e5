/* A rule on commands, as users write it: "PROGRAM [VERB|VERB...]". */
#pragma once
#include "gate/policy/pattern.h"

struct exec_rule {
	char *program; /* a glob */
	char **verbs;  /* NULL for every use */
};

/* Adds those of @text, which commas and newlines part, to @rules. Fails with FAILURE_INPUT. */
bool exec_rule_read(const char *text, enum pattern_use use, GPtrArray *rules, GError **err);
void exec_rule_free(struct exec_rule *rule);

/* Whether @exceptions allow every command that @rule forbids. */
bool exec_rule_is_excused(const struct exec_rule *rule, const GPtrArray *exceptions);
