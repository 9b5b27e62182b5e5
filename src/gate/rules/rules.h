/* Holds one run to all the rules of a policy. */
#pragma once
#include "gate/load/session.h"
#include "gate/output/verdict.h"

struct rules;
typedef struct rules Rules;

/* Whether @policy has any rule, apart from those on the load and the exit status. */
bool rules_any(const struct policy *policy);

/* Whether a run could break any of its rules, given their exceptions. */
bool rules_can_fail(const struct policy *policy);

/*
 * Call it just before the run. It borrows @policy and @sink, and adds the counts and events that
 * the rules need to @sink. @owner is as in struct scope.
 */
struct rules *rules_new(const struct policy *policy, int owner, struct sink *sink);
void rules_free(struct rules *rules);

/* These two answer the sink's functions of the same names. */
void rules_notice(struct rules *rules, const struct event *event);
bool rules_refuses(struct rules *rules, const char *call, const struct event *event);

/* Call it once, after the run. The verdict borrows from @session, and the caller frees it. */
struct verdict *rules_report(struct rules *rules, const struct session *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)
