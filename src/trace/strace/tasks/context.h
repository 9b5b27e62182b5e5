/* A logged thread's folders, namespaces and descriptors, which its children inherit. */
#pragma once
#include "trace/strace/tasks/descriptors.h"

/* The folder that a log's first process started in, which only -y tells. */
#define STRACE_FIRST_FOLDER "."
/* The number of each namespace that a log starts in. */
#define STRACE_FIRST_NAMESPACE 1

/* What is not known is NULL or 0. */
struct context {
	char *root, *cwd;
	bool cwd_is_real; /* -y gave it, so it has no links in it */
	int group;        /* of processes */
	uint32_t namespaces[NAMESPACE_COUNT];
	struct descriptors *descriptors;
};

void context_init(struct context *context, struct descriptor_pool *pool, const char *cwd);
void context_clear(struct context *context);

/* A child's, before the namespaces that it asks for. */
void context_inherit(struct context *child, const struct context *parent, bool share_descriptors);

/* Keeps only what holds whether @context or @other is the true one. */
void context_merge(struct context *context, const struct context *other);

/* Takes from @truth what context_merge() left unknown. */
void context_settle(struct context *context, const struct context *truth);

/* Puts it in the namespace @number for each CLONE_NEW* among @flags, as unshare and setns do. */
void context_enter(struct context *context, uint64_t flags, uint32_t number);

/* Whether it numbers processes as strace does. */
bool context_has_own_pids(const struct context *context);

/* Where the path or descriptor of a chdir or chroot leads, or NULL; the caller frees it. */
char *context_find_folder(const struct context *context, struct span argument);
