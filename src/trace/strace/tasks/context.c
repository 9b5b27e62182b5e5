#include "trace/strace/tasks/context.h"

#include <limits.h>
#include <linux/sched.h>
#include <string.h>

static const uint32_t namespace_flags[NAMESPACE_COUNT] = {
	[NAMESPACE_MOUNT] = CLONE_NEWNS,  [NAMESPACE_NET] = CLONE_NEWNET,
	[NAMESPACE_UTS] = CLONE_NEWUTS,   [NAMESPACE_IPC] = CLONE_NEWIPC,
	[NAMESPACE_USER] = CLONE_NEWUSER, [NAMESPACE_CHILD_PID] = CLONE_NEWPID,
};

void context_init(struct context *context, struct descriptor_pool *pool, const char *cwd)
{
	*context = (struct context){ g_strdup("/"), g_strdup(cwd),
				     .descriptors = descriptors_new(pool) };
	for (int kind = 0; kind < NAMESPACE_COUNT; kind++)
		context->namespaces[kind] = STRACE_FIRST_NAMESPACE;
}

void context_clear(struct context *context)
{
	g_free(context->root);
	g_free(context->cwd);
	descriptors_unref(context->descriptors);
}

void context_inherit(struct context *child, const struct context *parent, bool share_descriptors)
{
	*child = *parent;
	child->root = g_strdup(parent->root);
	child->cwd = g_strdup(parent->cwd);
	child->descriptors = share_descriptors ? descriptors_ref(parent->descriptors)
					       : descriptors_copy(parent->descriptors);
}

void context_merge(struct context *context, const struct context *other)
{
	if (g_strcmp0(context->root, other->root))
		g_clear_pointer(&context->root, g_free);
	if (g_strcmp0(context->cwd, other->cwd)) {
		g_clear_pointer(&context->cwd, g_free);
		context->cwd_is_real = false;
	}
	if (context->group != other->group)
		context->group = 0;
	for (int kind = 0; kind < NAMESPACE_COUNT; kind++)
		if (context->namespaces[kind] != other->namespaces[kind])
			context->namespaces[kind] = 0;
	if (context->descriptors == other->descriptors)
		return;

	struct descriptors *merged = descriptors_copy(context->descriptors);
	descriptors_merge(merged, other->descriptors);
	descriptors_unref(context->descriptors);
	context->descriptors = merged;
}

void context_settle(struct context *context, const struct context *truth)
{
	context->root = context->root ? context->root : g_strdup(truth->root);
	context->cwd = context->cwd ? context->cwd : g_strdup(truth->cwd);
	context->group = context->group ? context->group : truth->group;
	for (int kind = 0; kind < NAMESPACE_COUNT; kind++)
		if (!context->namespaces[kind])
			context->namespaces[kind] = truth->namespaces[kind];
}

void context_enter(struct context *context, uint64_t flags, uint32_t number)
{
	for (int kind = 0; kind < NAMESPACE_COUNT; kind++)
		if (flags & namespace_flags[kind])
			context->namespaces[kind] = number;
}

bool context_has_own_pids(const struct context *context)
{
	return context->namespaces[NAMESPACE_PID] == STRACE_FIRST_NAMESPACE;
}

char *context_find_folder(const struct context *context, struct span argument)
{
	g_autofree char *name = strace_read_whole_text(argument.start);

	if (!name)
		return strace_read_fd_path(argument);

	const char *base = *name == '/' ? context->root : context->cwd;
	if (!base || strlen(base) + strlen(name) >= PATH_MAX)
		return NULL;
	return *base == '/' && *name != '/' ? g_canonicalize_filename(name, base)
					    : g_build_filename(base, name, NULL);
}
