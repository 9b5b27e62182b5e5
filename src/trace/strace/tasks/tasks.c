#include "trace/strace/tasks/tasks.h"

/* Of those that have ended, and of children yet to show: without -f they never do. */
#define MOST_REMEMBERED 1024

#define MOST_FORKS 256

/* A call that makes a child, from its start until we know which task the child is. */
struct fork {
	const struct task *parent; /* NULL once the call has returned */
	struct context context;
	bool thread, shown;
	int leader; /* the parent's */
};

struct tasks {
	/* By pid. On stderr the first one has no id until there is a second, and is 0. */
	GHashTable *running, *past, *coming;
	GQueue past_order;
	GQueue forks;
	unsigned guesses; /* children that have shown, of the forks that are not marked so */
	struct descriptor_pool *pool;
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

	context_clear(&task->context);
	if (task->text)
		g_string_free(task->text, true);
	g_free(task);
}

static void free_fork(void *fork)
{
	context_clear(&((struct fork *)fork)->context);
	g_free(fork);
}

static struct task *look_up(GHashTable *table, int pid)
{
	return g_hash_table_lookup(table, GINT_TO_POINTER(pid));
}

static struct task *look_up_shown(const struct tasks *tasks, int pid)
{
	return look_up(tasks->running, pid) ?: look_up(tasks->past, pid);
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
	tasks->pool = descriptor_pool_new();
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
	g_queue_clear_full(&tasks->forks, free_fork);
	descriptor_pool_free(tasks->pool);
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

static struct task *task_new(int pid)
{
	struct task *task = g_new0(struct task, 1);

	task->process.pid = task->leader = pid;
	return task;
}

static void mark_forks_shown(struct tasks *tasks)
{
	for (GList *each = tasks->forks.head, *next; each; each = next) {
		struct fork *fork = each->data;

		next = each->next;
		fork->shown = true;
		if (!fork->parent) {
			free_fork(fork);
			g_queue_delete_link(&tasks->forks, each);
		}
	}
	tasks->guesses = 0;
}

/* For a task that no call has claimed yet. Fails if no call can have made it. */
static bool inherit_from_forks(struct tasks *tasks, struct task *task)
{
	unsigned candidates = 0;

	for (GList *each = tasks->forks.head; each; each = each->next) {
		const struct fork *fork = each->data;
		int leader = fork->thread ? fork->leader : task->process.pid;

		if (fork->shown)
			continue;
		if (candidates++)
			context_merge(&task->context, &fork->context);
		else
			context_inherit(&task->context, &fork->context, fork->thread);
		task->leader =
			candidates == 1 || leader == task->leader ? leader : task->process.pid;
	}
	task->guessed = candidates > 1;
	if (candidates && ++tasks->guesses >= candidates)
		mark_forks_shown(tasks);
	return candidates;
}

static struct task *show(struct tasks *tasks, int pid)
{
	struct task *task = look_up(tasks->coming, pid);

	if (task) {
		g_hash_table_steal(tasks->coming, key_of(task));
	} else {
		task = task_new(pid);
		task->first = tasks->file_is_fresh;
		if (task->first) {
			context_init(&task->context, tasks->pool, STRACE_FIRST_FOLDER);
		} else if (!inherit_from_forks(tasks, task)) {
			context_init(&task->context, tasks->pool, NULL);
			descriptors_doubt(task->context.descriptors);
		}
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
	if (!nameless || look_up(tasks->coming, pid) || (nameless->call && new_call))
		return show(tasks, pid);
	g_hash_table_steal(tasks->running, key_of(nameless));
	nameless->process.pid = pid;
	nameless->leader = nameless->leader ? nameless->leader : pid;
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

bool tasks_are_apart(const struct tasks *tasks)
{
	return tasks->file_pid;
}

struct task *tasks_look_up(const struct tasks *tasks, int pid)
{
	return look_up(tasks->running, pid) ?: look_up(tasks->coming, pid);
}

bool tasks_have_shown(const struct tasks *tasks, int pid)
{
	return look_up_shown(tasks, pid);
}

GPtrArray *tasks_of_process(const struct tasks *tasks, struct task *task)
{
	GPtrArray *threads = g_ptr_array_new();
	GHashTable *tables[] = { tasks->running, tasks->coming };
	GHashTableIter each;
	void *other;

	g_ptr_array_add(threads, task);
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		for (g_hash_table_iter_init(&each, tables[i]);
		     g_hash_table_iter_next(&each, NULL, &other);)
			if (other != task && ((struct task *)other)->leader == task->leader)
				g_ptr_array_add(threads, other);
	return threads;
}

void tasks_begin_fork(struct tasks *tasks, const struct task *parent, struct context *context,
		      bool thread)
{
	struct fork fork = { parent, *context, thread, .leader = parent->leader };

	if (tasks->forks.length == MOST_FORKS)
		free_fork(g_queue_pop_head(&tasks->forks));
	g_queue_push_tail(&tasks->forks, g_memdup2(&fork, sizeof(fork)));
}

/* The caller frees it. NULL if there were too many to keep. */
static struct fork *take_fork(struct tasks *tasks, const struct task *parent)
{
	for (GList *each = tasks->forks.tail; each; each = each->prev) {
		struct fork *fork = each->data;

		if (fork->parent == parent) {
			g_queue_delete_link(&tasks->forks, each);
			return fork;
		}
	}
	return NULL;
}

void tasks_cancel_fork(struct tasks *tasks, const struct task *parent)
{
	struct fork *fork = take_fork(tasks, parent);

	if (fork)
		free_fork(fork);
}

static void settle(struct tasks *tasks, struct task *child, const struct fork *fork)
{
	tasks->guesses -= tasks->guesses && !fork->shown;
	context_settle(&child->context, &fork->context);
	if (fork->thread) {
		descriptors_unref(child->context.descriptors);
		child->context.descriptors = descriptors_ref(fork->context.descriptors);
	}
	child->guessed = false;
}

static void claim(struct tasks *tasks, const struct task *parent, int pid, const struct fork *fork)
{
	struct task *child = look_up_shown(tasks, pid);

	if (child && !child->claimed) {
		/* Its file was read before its parent's. */
		tasks->missing -= child->first;
		if (fork && child->guessed)
			settle(tasks, child, fork);
	} else {
		if (g_hash_table_size(tasks->coming) >= MOST_REMEMBERED)
			g_hash_table_remove_all(tasks->coming);
		child = task_new(pid);
		context_inherit(&child->context, fork ? &fork->context : &parent->context,
				fork && fork->thread);
		g_hash_table_replace(tasks->coming, key_of(child), child);
	}
	child->claimed = true;
	child->leader = fork && fork->thread ? parent->leader : pid;
}

void tasks_add_child(struct tasks *tasks, const struct task *parent, int pid)
{
	struct fork *fork = take_fork(tasks, parent);

	tasks->missing++;
	if (pid)
		claim(tasks, parent, pid, fork);
	if (fork && !pid && !fork->shown) {
		fork->parent = NULL;
		g_queue_push_tail(&tasks->forks, fork);
	} else if (fork) {
		free_fork(fork);
	}
}

void tasks_end(struct tasks *tasks, struct task *task)
{
	retire(tasks, task, TASK_ENDED);
}

void tasks_end_process(struct tasks *tasks, int leader)
{
	g_autoptr(GList) running = g_hash_table_get_values(tasks->running);

	for (GList *each = running; each; each = each->next)
		if (((struct task *)each->data)->leader == leader)
			retire(tasks, each->data, TASK_DOOMED);
}

void tasks_supersede(struct tasks *tasks, struct task *leader, int former_pid)
{
	struct task *former = look_up_shown(tasks, former_pid);

	if (!former || former == leader)
		return;
	tasks->leave(tasks->data, leader);
	tasks_cancel_fork(tasks, former);
	leader->call = g_steal_pointer(&former->call);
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
