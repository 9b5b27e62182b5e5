/* The threads of strace logs: which one a line belongs to, and whether all were seen to end. */
#pragma once
#include "trace/strace/tasks/context.h"

enum task_state {
	TASK_RUNNING,
	TASK_DOOMED, /* its process has ended, but it may have a last line or two */
	TASK_ENDED,
};

struct task {
	struct process process;
	int leader; /* the id of its process */
	struct context context;
	bool guessed; /* any of several calls may have made it, so its context has only what they
			 share */
	enum task_state state;
	bool first;   /* of its file, and nobody was seen to make it */
	bool claimed; /* by its parent */
	bool command; /* it is first, and began with an execve */
	uint64_t calls;

	/* The call that it is in, whose line was broken off. */
	struct call_kind *call;
	GString *text; /* from after its "(" */
};

struct tasks;

/* @leave gets each task before it is forgotten, to end its call. */
struct tasks *tasks_new(void (*leave)(void *data, struct task *task), void *data);
void tasks_free(struct tasks *tasks);

/* A file of strace -ff has the pid in its name, and not on its lines. Else @pid is 0. */
void tasks_begin_file(struct tasks *tasks, int pid);

/* Returns how many of the file's tasks were still running. */
unsigned tasks_end_file(struct tasks *tasks);

/* Whose line it is. @pid is 0 if it names none. @new_call, if it begins a call. */
struct task *tasks_find(struct tasks *tasks, int pid, bool new_call);

/* Whether the file is one of those that -ff writes, one for each thread. */
bool tasks_are_apart(const struct tasks *tasks);

/* One that runs, or is yet to show; else NULL. */
struct task *tasks_look_up(const struct tasks *tasks, int pid);

/* Whether it has had a line lately. */
bool tasks_have_shown(const struct tasks *tasks, int pid);

/* @task, and the other threads of its process. The caller unrefs the array. */
GPtrArray *tasks_of_process(const struct tasks *tasks, struct task *task);

/*
 * A child may show before its parent's call returns, so it is told in two steps. The first takes
 * the child's @context. @pid is 0 if the parent, in a pid namespace, got one that is not the log's.
 */
void tasks_begin_fork(struct tasks *tasks, const struct task *parent, struct context *context,
		      bool thread);
void tasks_add_child(struct tasks *tasks, const struct task *parent, int pid);
void tasks_cancel_fork(struct tasks *tasks, const struct task *parent);

void tasks_end(struct tasks *tasks, struct task *task);
void tasks_end_process(struct tasks *tasks, int leader);

/* After an exec by a further thread, @leader goes on with that thread's call. */
void tasks_supersede(struct tasks *tasks, struct task *leader, int former_pid);

/* How many children were made, and have no line in any file. */
int64_t tasks_missing(const struct tasks *tasks);

unsigned tasks_count(const struct tasks *tasks);
