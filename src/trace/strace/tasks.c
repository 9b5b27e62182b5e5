#include "trace/strace/tasks.h"

#include "trace/strace/event.h"

/* Of those that have ended, and of children yet to show: without -f they never do. */
#define MOST_REMEMBERED 1024

struct tasks {
	/* By pid. On stderr the first one has no id until there is a second, and is 0. */
	GHashTable *running, *past, *coming;
	GQueue past_order;
	char *fork_cwd;
	int file_pid;
	bool file_is_fresh;
	struct task *latest;
	int64_t missing;
	void (*leave)(void *data, struct task *task);
	void *data;
};

static void free_task(void *data)
{
	struct task *task = data;

	g_free(task->cwd);
	if (task->text)
		g_string_free(task->text, true);
	g_free(task);
}

static struct task *look_up(GHashTable *table, int pid)
{
	return g_hash_table_lookup(table, GINT_TO_POINTER(pid));
}

static struct task *look_up_shown(const struct tasks *tasks, int pid)
{
	struct task *task = look_up(tasks->running, pid);

	return task ? task : look_up(tasks->past, pid);
}

static void *key_of(const struct task *task)
{
	return GINT_TO_POINTER(task->process.pid);
}

struct tasks *tasks_new(void (*leave)(void *data, struct task *task), void *data)
{
	struct tasks *tasks = g_new0(struct tasks, 1);

	tasks->running = g_hash_table_new_full(NULL, NULL, NULL, free_task);
	tasks->coming = g_hash_table_new_full(NULL, NULL, NULL, free_task);
	tasks->past = g_hash_table_new(NULL, NULL); /* past_order owns them */
	tasks->leave = leave;
	tasks->data = data;
	return tasks;
}

void tasks_free(struct tasks *tasks)
{
	g_hash_table_unref(tasks->running);
	g_hash_table_unref(tasks->coming);
	g_hash_table_unref(tasks->past);
	g_queue_clear_full(&tasks->past_order, free_task);
	g_free(tasks->fork_cwd);
	g_free(tasks);
}

static void retire(struct tasks *tasks, struct task *task, enum task_state state)
{
	bool was_running = task->state == TASK_RUNNING;

	task->state = MAX(task->state, state);
	if (!was_running)
		return;
	g_hash_table_steal(tasks->running, key_of(task));
	g_hash_table_insert(tasks->past, key_of(task), task);
	g_queue_push_tail(&tasks->past_order, task);
}

/* Only between lines, so that no task goes away while it is in use. */
static void forget_oldest(struct tasks *tasks)
{
	while (tasks->past_order.length > MOST_REMEMBERED) {
		struct task *task = g_queue_pop_head(&tasks->past_order);

		tasks->leave(tasks->data, task);
		if (look_up(tasks->past, task->process.pid) == task)
			g_hash_table_remove(tasks->past, key_of(task));
		if (tasks->latest == task)
			tasks->latest = NULL;
		free_task(task);
	}
}

void tasks_begin_file(struct tasks *tasks, int pid)
{
	tasks->file_pid = pid;
	tasks->file_is_fresh = true;
	tasks->latest = NULL;
}

unsigned tasks_end_file(struct tasks *tasks)
{
	g_autoptr(GList) running = g_hash_table_get_values(tasks->running);

	for (GList *each = running; each; each = each->next)
		retire(tasks, each->data, TASK_ENDED);
	for (GList *each = tasks->past_order.head; each; each = each->next) {
		tasks->leave(tasks->data, each->data);
		retire(tasks, each->data, TASK_ENDED);
	}
	return g_list_length(running);
}

static struct task *task_new(int pid, const char *cwd)
{
	struct task *task = g_new0(struct task, 1);

	task->process.pid = task->group = pid;
	task->cwd = g_strdup(cwd);
	return task;
}

static struct task *show(struct tasks *tasks, int pid)
{
	struct task *task = look_up(tasks->coming, pid);

	if (task) {
		g_hash_table_steal(tasks->coming, key_of(task));
	} else {
		task = task_new(pid, tasks->file_is_fresh ? STRACE_FIRST_FOLDER : tasks->fork_cwd);
		task->first = tasks->file_is_fresh;
	}
	tasks->file_is_fresh = false;
	tasks->missing -= !task->first;
	g_hash_table_insert(tasks->running, key_of(task), task);
	return task;
}

/* strace names no pid while it traces only one. */
static struct task *find_sole(struct tasks *tasks, bool new_call)
{
	struct task *latest = tasks->latest;
	GHashTableIter each;
	void *task;

	if (latest && latest->state == TASK_RUNNING)
		return latest;
	g_hash_table_iter_init(&each, tasks->running);
	if (g_hash_table_iter_next(&each, NULL, &task))
		return task;
	if (latest && !new_call)
		return latest;
	/* A child whose parent ended before its first line. */
	g_hash_table_iter_init(&each, tasks->coming);
	if (latest && g_hash_table_iter_next(&each, NULL, &task))
		return show(tasks, ((struct task *)task)->process.pid);
	/* Else it is the start of a file, or of a further run that -A has appended. */
	tasks->file_is_fresh = true;
	return show(tasks, latest ? 0 : tasks->file_pid);
}

static struct task *find_named(struct tasks *tasks, int pid, bool new_call)
{
	struct task *task = look_up(tasks->running, pid), *nameless;

	if (task)
		return task;
	task = tasks->file_is_fresh ? NULL : look_up(tasks->past, pid);
	if (task && (!new_call || task->state == TASK_DOOMED) && !look_up(tasks->coming, pid))
		return task;

	/* While it is in a call it can begin no other, so such a line is its child's. */
	nameless = look_up(tasks->running, tasks->file_pid);
	if (!nameless || look_up(tasks->coming, pid) || (nameless->count && new_call))
		return show(tasks, pid);
	g_hash_table_steal(tasks->running, key_of(nameless));
	nameless->process.pid = pid;
	g_hash_table_insert(tasks->running, key_of(nameless), nameless);
	tasks->file_pid = 0;
	return nameless;
}

struct task *tasks_find(struct tasks *tasks, int pid, bool new_call)
{
	forget_oldest(tasks);
	if (pid && tasks->file_is_fresh)
		tasks->file_pid = 0;
	return tasks->latest = pid ? find_named(tasks, pid, new_call) : find_sole(tasks, new_call);
}

void tasks_begin_fork(struct tasks *tasks, const struct task *parent)
{
	g_free(tasks->fork_cwd);
	tasks->fork_cwd = g_strdup(parent->cwd);
}

void tasks_add_child(struct tasks *tasks, const struct task *parent, int pid, bool thread)
{
	struct task *child = look_up_shown(tasks, pid);

	tasks->missing++;
	if (child && !child->claimed) {
		/* Its file was read before its parent's. */
		tasks->missing -= child->first;
	} else {
		if (g_hash_table_size(tasks->coming) >= MOST_REMEMBERED)
			g_hash_table_remove_all(tasks->coming);
		child = task_new(pid, parent->cwd);
		g_hash_table_insert(tasks->coming, key_of(child), child);
	}
	child->claimed = true;
	child->group = thread ? parent->group : pid;
}

void tasks_end(struct tasks *tasks, struct task *task)
{
	retire(tasks, task, TASK_ENDED);
}

void tasks_end_process(struct tasks *tasks, int group)
{
	g_autoptr(GList) running = g_hash_table_get_values(tasks->running);

	for (GList *each = running; each; each = each->next)
		if (((struct task *)each->data)->group == group)
			retire(tasks, each->data, TASK_DOOMED);
}

void tasks_supersede(struct tasks *tasks, struct task *leader, int former_pid)
{
	struct task *former = look_up_shown(tasks, former_pid);

	if (!former || former == leader)
		return;
	tasks->leave(tasks->data, leader);
	leader->count = g_steal_pointer(&former->count);
	leader->text = g_steal_pointer(&former->text);
	retire(tasks, former, TASK_ENDED);
}

int64_t tasks_missing(const struct tasks *tasks)
{
	return tasks->missing;
}

unsigned tasks_count(const struct tasks *tasks)
{
	return g_hash_table_size(tasks->running);
}
