#include "gate/scope/mounts.h"

#include "trace/process/proc.h"

#include <fnmatch.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>

enum mount_kind {
	MOUNT_PRIVATE,  /* a new file system in memory; @source is a working folder that it hides */
	MOUNT_VIEW,     /* of the machine's @source */
	MOUNT_OWN_PROC, /* a view of /proc whose processes are all the run's */
	MOUNT_OPAQUE,
	/* These two are no mounts: they mark where propagation was ended. */
	MOUNT_UNSHARED,
	MOUNT_UNSHARED_TREE,
};

struct mount {
	enum mount_kind kind;
	char *target, *source;
};

struct mounts {
	const struct links *links;
	const struct owned *owned;
	GHashTable *tables;   /* by namespace: struct mount, the oldest first */
	GHashTable *whose;    /* by process: the namespace that it was last seen in */
	GHashTable *cloned;   /* the processes that began in a new one, and are yet to be seen */
	GHashTable *prepared; /* by process: the struct mount that it is about to attach */
	GHashTable *points;   /* the machine's mount points, and whether each is shared; or NULL */
};

static struct mount *mount_new(enum mount_kind kind, const char *target, const char *source)
{
	return g_memdup2(&(struct mount){ kind, g_strdup(target), g_strdup(source) },
			 sizeof(struct mount));
}

static void free_mount(void *data)
{
	struct mount *mount = data;

	g_free(mount->target);
	g_free(mount->source);
	g_free(mount);
}

static GHashTable *read_points(int owner)
{
	g_autoptr(GArray) all = owner ? proc_mounts(owner) : NULL;
	GHashTable *points =
		all ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;

	for (unsigned i = 0; all && i < all->len; i++) {
		const struct proc_mount *mount = &g_array_index(all, struct proc_mount, i);

		g_hash_table_insert(points, g_strdup(mount->point), GINT_TO_POINTER(mount->shared));
	}
	return points;
}

struct mounts *mounts_new(int owner, const struct links *links, const struct owned *owned,
			  struct sink *sink)
{
	struct mounts *mounts = g_new(struct mounts, 1);

	*mounts = (struct mounts){
		links,
		owned,
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
		g_hash_table_new(NULL, NULL),
		g_hash_table_new(NULL, NULL),
		g_hash_table_new_full(NULL, NULL, NULL, free_mount),
		read_points(owner),
	};
	effects_want(sink, EFFECTS_OF_MOUNTS);
	return mounts;
}

void mounts_free(struct mounts *mounts)
{
	g_hash_table_unref(mounts->tables);
	g_hash_table_unref(mounts->whose);
	g_hash_table_unref(mounts->cloned);
	g_hash_table_unref(mounts->prepared);
	g_clear_pointer(&mounts->points, g_hash_table_unref);
	g_free(mounts);
}

static GPtrArray *table_of(const struct mounts *mounts, const struct event *event)
{
	return g_hash_table_lookup(mounts->tables,
				   GUINT_TO_POINTER(event->namespaces[NAMESPACE_MOUNT]));
}

static gboolean has_mounts(G_GNUC_UNUSED void *namespace, void *data, G_GNUC_UNUSED void *unused)
{
	const GPtrArray *table = data;

	for (unsigned i = 0; i < table->len; i++)
		if (((const struct mount *)table->pdata[i])->kind < MOUNT_UNSHARED)
			return true;
	return false;
}

/* A new namespace has the mounts of @parent, which is NULL if that was not seen. */
static void begin_table(struct mounts *mounts, void *namespace, void *parent)
{
	const GPtrArray *inherited = g_hash_table_lookup(mounts->tables, parent);
	GPtrArray *table = g_ptr_array_new_with_free_func(free_mount);

	for (unsigned i = 0; inherited && i < inherited->len; i++) {
		const struct mount *mount = inherited->pdata[i];

		g_ptr_array_add(table, mount_new(mount->kind, mount->target, mount->source));
	}
	if (!parent && g_hash_table_find(mounts->tables, has_mounts, NULL))
		g_ptr_array_add(table, mount_new(MOUNT_OPAQUE, "/", NULL));
	g_hash_table_insert(mounts->tables, namespace, table);
}

/* The number of a namespace that has ended soon goes to a new one. */
void mounts_follow_caller(struct mounts *mounts, const struct event *event)
{
	void *process = GINT_TO_POINTER(event->process.pid);
	void *namespace = GUINT_TO_POINTER(event->namespaces[NAMESPACE_MOUNT]);
	bool with_new = !event->error && event->flags & CLONE_NEWNS;
	bool is_new = g_hash_table_remove(mounts->cloned, process) ||
		      (with_new && g_str_equal(event->call, "unshare"));

	if (owned_namespace(mounts->owned, event, NAMESPACE_MOUNT) &&
	    (is_new || !table_of(mounts, event)))
		begin_table(mounts, namespace, g_hash_table_lookup(mounts->whose, process));
	g_hash_table_insert(mounts->whose, process, namespace);
	if (!owned_is_fork(event))
		return;

	void *child = GSIZE_TO_POINTER(owned_task_id(mounts->owned, event, event->result));
	if (g_hash_table_contains(mounts->whose, child))
		return;
	g_hash_table_insert(mounts->whose, child, namespace);
	if (with_new)
		g_hash_table_add(mounts->cloned, child);
}

static const struct mount *mount_over(const GPtrArray *table, const char *path)
{
	for (unsigned i = table ? table->len : 0; i--;) {
		const struct mount *mount = table->pdata[i];

		if (mount->kind < MOUNT_UNSHARED && links_is_within(path, mount->target))
			return mount;
	}
	return NULL;
}

/*
 * A process stays in its folder when a mount hides that, and the path reads the same. So does one
 * that leads through another process's root.
 */
static bool may_pass_under(const struct place *place, const struct mount *mount)
{
	const char *base = place->base ?: "";

	return (mount->source && links_is_within(base, mount->source)) ||
	       (mount->target[1] && links_is_below(base, mount->target) &&
		g_file_test(base, G_FILE_TEST_IS_DIR)) ||
	       (place->name && !fnmatch("/proc/[0-9]*/@(root|cwd)/*", place->name, FNM_EXTMATCH));
}

enum reach mounts_locate(const struct mounts *mounts, const struct event *event, char **path)
{
	const struct mount *mount = mount_over(table_of(mounts, event), *path);

	if (!mount)
		return REACH_MACHINE;
	if (mount->kind == MOUNT_OPAQUE)
		return REACH_UNKNOWN;
	if (mount->kind == MOUNT_PRIVATE)
		return may_pass_under(&event->places[0], mount) ||
				       may_pass_under(&event->places[1], mount)
			       ? REACH_UNKNOWN
			       : REACH_RUN;

	g_autofree char *given = *path;
	*path = g_build_filename(mount->source, given + strlen(mount->target), NULL);
	return mount->kind == MOUNT_OWN_PROC && links_process_of(*path) ? REACH_RUN : REACH_MACHINE;
}

static char *path_at(const struct mounts *mounts, const struct event *event, int which)
{
	char *path =
		links_resolve(mounts->links, event->process.pid, &event->places[which], true, NULL);

	if (path && *path != '/')
		g_clear_pointer(&path, g_free);
	return path;
}

char *mounts_target(const struct mounts *mounts, const struct event *event)
{
	return path_at(mounts, event, effect_of_event(event)->kind == EFFECT_ATTACH_MOUNT);
}

static struct mount *mount_of_type(const struct mounts *mounts, const struct event *event)
{
	const struct node *known = effects_section("file_systems");
	g_autofree char *type = event_text(event);
	const struct node *view = node_get(node_get(known, "views"), type);

	if (node_has(node_get(known, "private"), type))
		return mount_new(MOUNT_PRIVATE, NULL, NULL);
	if (!view)
		return mount_new(MOUNT_OPAQUE, NULL, NULL);

	bool own =
		g_str_equal(type, "proc") && owned_namespace(mounts->owned, event, NAMESPACE_PID);
	return mount_new(own ? MOUNT_OWN_PROC : MOUNT_VIEW, NULL, view->text);
}

static struct mount *mount_of_path(const struct mounts *mounts, const struct event *event,
				   int which)
{
	static const enum mount_kind kinds[] = { MOUNT_PRIVATE, MOUNT_OPAQUE, MOUNT_VIEW };
	const GPtrArray *table = table_of(mounts, event);
	g_autofree char *source = path_at(mounts, event, which);
	enum reach reach = source ? REACH_RUN : REACH_UNKNOWN;

	/* A private folder may have views in it, which a recursive bind takes along. */
	for (unsigned i = 0; source && i < table->len; i++) {
		const struct mount *mount = table->pdata[i];

		if (mount->kind > MOUNT_PRIVATE && mount->kind < MOUNT_UNSHARED &&
		    links_is_below(mount->target, source))
			reach = REACH_UNKNOWN;
	}
	if (reach == REACH_RUN)
		reach = mounts_locate(mounts, event, &source);
	return mount_new(kinds[reach], NULL, reach == REACH_MACHINE ? source : NULL);
}

/* What the event puts at its target, or keeps for later; NULL if nothing. */
static struct mount *mount_of(struct mounts *mounts, const struct event *event,
			      enum effect_kind effect)
{
	void *prepared = NULL;

	if (effect == EFFECT_MOUNT)
		return mount_of_type(mounts, event);
	if (effect == EFFECT_BIND_MOUNT || effect == EFFECT_MOVE_MOUNT)
		return mount_of_path(mounts, event, 1);
	if (effect == EFFECT_PREPARE_MOUNT)
		return event->shape->data ? mount_of_type(mounts, event)
					  : mount_of_path(mounts, event, 0);
	if (effect == EFFECT_UNSHARE_MOUNT)
		return mount_new(event->flags & MS_REC ? MOUNT_UNSHARED_TREE : MOUNT_UNSHARED, NULL,
				 NULL);
	if (effect != EFFECT_ATTACH_MOUNT)
		return NULL;
	if (!g_strcmp0(event->places->name, ""))
		g_hash_table_steal_extended(mounts->prepared, GINT_TO_POINTER(event->process.pid),
					    NULL, &prepared);
	return prepared ?: mount_new(MOUNT_OPAQUE, NULL, NULL);
}

/* Takes away the last mount at @target, and those that were put in it. */
static void unmount(GPtrArray *table, const char *target)
{
	const struct mount *top = mount_over(table, target);
	unsigned at;

	if (!top || !g_str_equal(top->target, target) || g_str_equal(target, "/") ||
	    !g_ptr_array_find(table, top, &at))
		return;
	for (unsigned i = table->len; i-- > at;)
		if (links_is_within(((const struct mount *)table->pdata[i])->target, target))
			g_ptr_array_remove_index(table, i);
}

/* Adds the mounts of @table within @from, but for those within @except, as if @from were at @to. */
static void add_moved(GPtrArray *moved, const GPtrArray *table, const char *from, const char *to,
		      const char *except)
{
	for (unsigned i = 0; i < table->len; i++) {
		const struct mount *mount = table->pdata[i];
		g_autofree char *target = NULL;

		if (!links_is_within(mount->target, from) ||
		    (except && links_is_within(mount->target, except)))
			continue;
		target = g_canonicalize_filename(mount->target + strlen(from) +
							 (from[1] && mount->target[strlen(from)]),
						 to);
		g_ptr_array_add(moved, mount_new(mount->kind, target, mount->source));
	}
}

/* eBPF reads a relative path from the folder as it is named afterwards, so few of those will do. */
static void pivot(const struct mounts *mounts, const struct event *event, GPtrArray *table)
{
	g_autofree char *root = path_at(mounts, event, 0), *old = path_at(mounts, event, 1);
	const char *old_name = event->places[1].name;
	const struct mount *top = root ? mount_over(table, root) : NULL;

	if (!top || !old || !g_str_equal(top->target, root) || *event->places->name != '/' ||
	    (*old_name != '/' && strpbrk(old_name, "/.")) || g_str_equal(old, root)) {
		g_ptr_array_add(table, mount_new(MOUNT_OPAQUE, "/", NULL));
		return;
	}

	GPtrArray *moved = g_ptr_array_new_with_free_func(free_mount);
	const char *put_at = links_is_below(old, root) ? old + strlen(root) : old;
	add_moved(moved, table, root, "/", NULL);
	g_ptr_array_add(moved, mount_new(MOUNT_VIEW, put_at, "/"));
	add_moved(moved, table, "/", put_at, root);
	g_ptr_array_extend_and_steal(table, moved);
}

/* A folder takes the mounts in it along. */
static void follow_rename(const struct mounts *mounts, const struct event *event, GPtrArray *table)
{
	g_autofree char *from =
		links_resolve(mounts->links, event->process.pid, &event->places[0], false, NULL);
	g_autofree char *to =
		links_resolve(mounts->links, event->process.pid, &event->places[1], false, NULL);

	for (unsigned i = 0; from && *from && to && i < table->len; i++) {
		struct mount *mount = table->pdata[i];

		if (links_is_below(mount->target, from)) {
			g_autofree char *former = mount->target;

			mount->target = g_strconcat(to, former + strlen(from), NULL);
		}
	}
}

void mounts_learn(struct mounts *mounts, const struct event *event)
{
	GPtrArray *table = table_of(mounts, event);
	enum effect_kind effect =
		table && !event->error ? effect_of_event(event)->kind : EFFECT_NONE;

	if (effect == EFFECT_FILES && event->shape->action == ACTION_RENAME)
		follow_rename(mounts, event, table);
	if (!(EFFECTS_OF_MOUNTS & EFFECT_BIT(effect)))
		return;
	if (effect == EFFECT_PIVOT) {
		pivot(mounts, event, table);
		return;
	}

	struct mount *mount = mount_of(mounts, event, effect);
	g_autofree char *target = mounts_target(mounts, event);
	g_autofree char *moved = effect == EFFECT_MOVE_MOUNT ? path_at(mounts, event, 1) : NULL;
	if (effect == EFFECT_PREPARE_MOUNT) {
		g_hash_table_insert(mounts->prepared, GINT_TO_POINTER(event->process.pid), mount);
		return;
	}
	if (moved || (target && effect == EFFECT_UNMOUNT))
		unmount(table, moved ?: target);
	if (mount && target) {
		/* The source of a tmpfs is a bare word, so its base is the caller's folder. */
		const char *folder = effect == EFFECT_MOUNT ? event->places[1].base : NULL;

		if (mount->kind == MOUNT_PRIVATE && folder && links_is_within(folder, target))
			mount->source = g_strdup(folder);
		mount->target = g_steal_pointer(&target);
		g_ptr_array_add(table, mount);
	} else if (mount || (!target && effect == EFFECT_UNMOUNT)) {
		g_clear_pointer(&mount, free_mount);
		g_ptr_array_add(table, mount_new(MOUNT_OPAQUE, "/", NULL));
	}
}

static bool is_unshared(const GPtrArray *table, const char *path, const char *point)
{
	for (unsigned i = 0; table && i < table->len; i++) {
		const struct mount *mark = table->pdata[i];

		if (mark->kind == MOUNT_UNSHARED_TREE
			    ? links_is_within(path, mark->target)
			    : mark->kind == MOUNT_UNSHARED && !g_strcmp0(mark->target, point))
			return true;
	}
	return false;
}

/* How far it reaches when the mounts at @path change. A new namespace keeps its parent's peers. */
static enum reach propagation(const struct mounts *mounts, const struct event *event,
			      const char *path)
{
	const GPtrArray *table = table_of(mounts, event);
	g_autofree char *point = g_strdup(path);

	/* The kernel makes slaves of the mounts that a new user namespace copies. */
	if (owned_namespace(mounts->owned, event, NAMESPACE_USER) ||
	    is_unshared(table, path ?: "/", NULL))
		return REACH_RUN;

	enum reach reach = point ? mounts_locate(mounts, event, &point) : REACH_UNKNOWN;
	if (reach != REACH_MACHINE || !mounts->points)
		return MIN(reach, REACH_UNKNOWN);
	while (!g_hash_table_contains(mounts->points, point) && point[1]) {
		char *slash = strrchr(point, '/');

		slash[slash == point] = '\0';
	}
	return g_hash_table_lookup(mounts->points, point) && !is_unshared(table, path, point)
		       ? REACH_MACHINE
		       : REACH_RUN;
}

static enum reach reach_of_type(const struct mounts *mounts, const struct event *event,
				const char **why)
{
	struct mount *mount = mount_of_type(mounts, event);
	bool known = mount->kind != MOUNT_OPAQUE;
	g_autofree char *source = path_at(mounts, event, 1);

	free_mount(mount);
	if (known || (source && event->flags & MS_RDONLY))
		return REACH_RUN;
	if (source && links_is_below(source, "/dev")) {
		*why = "which writes to a device";
		return REACH_MACHINE;
	}
	*why = "a file system that may write elsewhere";
	return REACH_UNKNOWN;
}

enum reach mounts_reach(const struct mounts *mounts, const struct event *event,
			enum effect_kind effect, const char **why)
{
	g_autofree char *target = mounts_target(mounts, event);
	enum reach reach = REACH_RUN;

	*why = NULL;
	if (effect == EFFECT_MOUNT || (effect == EFFECT_PREPARE_MOUNT && event->shape->data))
		reach = reach_of_type(mounts, event, why);
	if (effect == EFFECT_PREPARE_MOUNT || reach == REACH_MACHINE)
		return reach;
	if (!owned_namespace(mounts->owned, event, NAMESPACE_MOUNT)) {
		*why = NULL;
		return REACH_MACHINE;
	}
	if (effect == EFFECT_REMOUNT) {
		*why = "which changes the file system wherever it is mounted";
		return target ? mounts_locate(mounts, event, &target) : REACH_UNKNOWN;
	}
	if (effect == EFFECT_MOUNT_OPTIONS || effect == EFFECT_UNSHARE_MOUNT ||
	    effect == EFFECT_PIVOT)
		return REACH_RUN;

	/* An unmount is passed on by the mount above. */
	g_autofree char *above =
		target && effect == EFFECT_UNMOUNT ? g_path_get_dirname(target) : NULL;
	enum reach spread = propagation(mounts, event, above ?: target);
	if (spread > reach)
		*why = spread == REACH_MACHINE ? "which propagates out of its namespace"
					       : "which may propagate out of its namespace";
	return MAX(reach, spread);
}
