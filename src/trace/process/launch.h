/* Starts a command in two steps, so that a tracer can take hold of it before it runs. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct launch;
typedef struct launch Launch;

/*
 * Forks a child that waits. It gets @filter (struct sock_filter) unless that is NULL, no blocked
 * signals, and our stderr as its stdout if @divert. It is killed if this thread ends.
 */
struct launch *launch_prepare(char *const *argv, const GArray *filter, bool divert, GError **err);

int launch_pid(const struct launch *launch);

/* Lets it go on. The first call that it makes, past the filter's own, is its one execve. */
bool launch_release(struct launch *launch, GError **err);

/* A child that was not released ends without running anything. It is the caller's to reap. */
void launch_free(struct launch *launch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)
