#include "gate/scope/scope.h"

#include "trace/process/proc.h"

#include <unistd.h>

bool scope_is_needed(const struct policy *policy)
{
	return policy->deny_writes || policy->deny_changes || policy->paths[LIST_DENY]->len;
}

void scope_start(struct scope *scope, struct sink *sink)
{
	scope->links = links_new(scope->owner);
	if (!scope_is_needed(scope->policy))
		return;
	scope->owned = owned_new(scope->owner, sink);
	scope->mounts = mounts_new(scope->owner, scope->links, scope->owned, sink);
	scope->inherited = inherited_new(scope->owner, sink);
	scope->commands = g_hash_table_new(NULL, NULL);
}

void scope_clear(struct scope *scope)
{
	g_clear_pointer(&scope->commands, g_hash_table_unref);
	g_clear_pointer(&scope->inherited, inherited_free);
	g_clear_pointer(&scope->mounts, mounts_free);
	g_clear_pointer(&scope->owned, owned_free);
	links_free(scope->links);
}

void scope_learn_caller(struct scope *scope, const struct event *event)
{
	if (!scope->owned)
		return;
	owned_learn(scope->owned, event);
	mounts_follow_caller(scope->mounts, event);
}

void scope_learn_result(struct scope *scope, const struct event *event)
{
	if (scope->mounts)
		mounts_learn(scope->mounts, event);
	links_learn(scope->links, event);
	if (event->shape->action == ACTION_EXEC && event->reached && geteuid())
		scope->escalated |= proc_program_is_privileged(event->reached);
}

enum command_kind scope_command(const struct scope *scope, const struct event *event)
{
	return GPOINTER_TO_INT(
		g_hash_table_lookup(scope->commands, GINT_TO_POINTER(event->process.pid)));
}
