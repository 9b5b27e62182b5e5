/* The threads of strace logs: whose each line is, and whether every one was seen to its end. */
#pragma once
#include "trace/strace/syntax.h"

enum task_state {
	TASK_RUNNING,
	TASK_DOOMED, /* its process has ended, but it may have a last line or two */
	TASK_ENDED,
};

struct task {
	struct process process;
	int group; /* the id of its process */
	char *cwd;
	enum task_state state;
	bool first;   /* of its file, and nobody was seen to make it */
	bool claimed; /* by its parent */
	bool command; /* it is first, and began with an execve */
	uint64_t calls;

	/* The call that it is in, whose line was broken off. */
	struct count *count;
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

/* A child may show before its parent's call returns, so it is told in two steps. */
void tasks_begin_fork(struct tasks *tasks, const struct task *parent);
void tasks_add_child(struct tasks *tasks, const struct task *parent, int pid, bool thread);

void tasks_end(struct tasks *tasks, struct task *task);
void tasks_end_process(struct tasks *tasks, int group);

/* After an exec by a further thread, @leader goes on with that thread's call. */
void tasks_supersede(struct tasks *tasks, struct task *leader, int former_pid);

/* How many children were made, and have no line in any file. */
int64_t tasks_missing(const struct tasks *tasks);

unsigned tasks_count(const struct tasks *tasks);
