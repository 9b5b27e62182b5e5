#include "gate/changes/objects.h"

#include "base/autoclose.h"

#include <errno.h>
#include <linux/keyctl.h>
#include <sys/mount.h>
#include <sys/stat.h>

static const struct kind {
	const char *noun;
	const char *listing; /* a line for each, with its id in this column */
	unsigned column, base;
} kinds[OBJECT_COUNT] = {
	[OBJECT_SHM] = { "shared memory segment", "/proc/sysvipc/shm", 1, 10 },
	[OBJECT_SEM] = { "semaphore set", "/proc/sysvipc/sem", 1, 10 },
	[OBJECT_MSG] = { "System V message queue", "/proc/sysvipc/msg", 1, 10 },
	[OBJECT_QUEUE] = { "message queue", NULL, 0, 0 },
	[OBJECT_KEY] = { "key", "/proc/keys", 0, 16 },
};

/* Each goes by its noun and its id. */
struct objects {
	GHashTable *old;
	bool listed[OBJECT_COUNT]; /* all the old ones of that kind are known */
	uint32_t namespace;        /* that they were listed in */
	GTree *made;            /* to the offence if it is left, or NULL if it ends with the run */
	GHashTable *unsure;     /* those of them that may have been there before */
	GHashTable *joined;     /* the processes that began a session keyring of their own */
	GHashTable *in_session; /* by process: the offence, unless it comes from one of those */
};

static char *name_by_id(enum object_kind kind, int id)
{
	return g_strdup_printf("%s %d", kinds[kind].noun, id);
}

static char *name_of_queue(const char *name)
{
	return g_strdup_printf("%s /%s", kinds[OBJECT_QUEUE].noun, name);
}

static bool list_by_id(GHashTable *old, enum object_kind kind)
{
	g_autofree char *text = NULL;

	if (!g_file_get_contents(kinds[kind].listing, &text, NULL, NULL))
		return false;

	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++) {
		char *at = *line;
		int id = 0;

		for (unsigned column = 0; column <= kinds[kind].column; column++)
			id = g_ascii_strtoll(at, &at, kinds[kind].base);
		if (at > *line)
			g_hash_table_add(old, name_by_id(kind, id));
	}
	return true;
}

/* /dev/mqueue may be another namespace's, so this looks at a mount that is attached nowhere. */
static bool list_queues(GHashTable *old)
{
	autoclose int system = fsopen("mqueue", FSOPEN_CLOEXEC);
	autoclose int root = fsconfig(system, FSCONFIG_CMD_CREATE, NULL, NULL, 0)
				     ? -1
				     : fsmount(system, FSMOUNT_CLOEXEC, 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", root);
	g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

	for (const char *name; folder && (name = g_dir_read_name(folder));)
		g_hash_table_add(old, name_of_queue(name));
	return folder;
}

struct objects *objects_new(bool live)
{
	struct objects *objects = g_new0(struct objects, 1);
	struct stat namespace;

	objects->old = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	objects->unsure = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	objects->made = offences_new_pending();
	objects->joined = g_hash_table_new(NULL, NULL);
	objects->in_session = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)offence_free);
	if (!live || stat("/proc/self/ns/ipc", &namespace))
		return objects;
	objects->namespace = namespace.st_ino;
	for (int kind = 0; kind < OBJECT_COUNT; kind++)
		objects->listed[kind] = kinds[kind].listing ? list_by_id(objects->old, kind)
							    : list_queues(objects->old);
	return objects;
}

void objects_free(struct objects *objects)
{
	g_hash_table_unref(objects->old);
	g_hash_table_unref(objects->unsure);
	g_tree_unref(objects->made);
	g_hash_table_unref(objects->joined);
	g_hash_table_unref(objects->in_session);
	g_free(objects);
}

static bool is_made(const struct objects *objects, const char *name)
{
	return g_tree_lookup_node(objects->made, name);
}

/* The object that the call names. NULL if it is a queue that has no name any more. */
static char *name_of_target(const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	const struct effect *effect = judgement->effect;

	if (effect->target)
		return name_by_id(effect->object, event->arguments[effect->target - 1]);
	if (!g_strcmp0(event->places->base, "") && event->shape->descriptor)
		return NULL;

	g_autofree char *name = event->shape->descriptor
					? g_path_get_basename(event->places->base ?: "?")
					: event_text(event);
	return name_of_queue(name);
}

static bool owns_target(struct objects *objects, const struct judgement *judgement,
			const char *name)
{
	const struct effect *effect = judgement->effect;
	int id = effect->target ? judgement->event->arguments[effect->target - 1] : 0;

	/* Whose session keyring it is shows only at the end, when every fork is known. */
	if (effect->object == OBJECT_KEY && id == KEY_SPEC_SESSION_KEYRING &&
	    g_hash_table_size(objects->joined)) {
		const struct event *event = judgement->event;
		struct offence *offence =
			judgement_offence(judgement, event->call, "alter the session keyring");

		if (offence)
			g_hash_table_insert(objects->in_session,
					    GINT_TO_POINTER(event->process.pid), offence);
		return true;
	}
	return !name || is_made(objects, name) ||
	       (effect->object == OBJECT_KEY &&
		(id == KEY_SPEC_THREAD_KEYRING || id == KEY_SPEC_PROCESS_KEYRING));
}

static bool judge_making(struct objects *objects, const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	const struct effect *effect = judgement->effect;

	if (!judgement->offences || event->error)
		return false;

	g_autofree char *target =
		effect->target || effect->object == OBJECT_QUEUE ? name_of_target(judgement) : NULL;
	g_autofree char *name = effect->object == OBJECT_QUEUE
					? g_strdup(target)
					: name_by_id(effect->object, event->result);
	bool listed = objects->listed[effect->object] &&
		      (effect->object == OBJECT_KEY ||
		       event->namespaces[NAMESPACE_IPC] == objects->namespace);
	if (effect->kind == EFFECT_SESSION)
		g_hash_table_add(objects->joined, GINT_TO_POINTER(event->process.pid));
	if (effect->kind == EFFECT_SESSION ||
	    (effect->kind == EFFECT_PUT && owns_target(objects, judgement, target))) {
		g_tree_insert(objects->made, g_steal_pointer(&name), NULL);
		return false;
	}
	if (is_made(objects, name))
		return false;
	if (effect->kind != EFFECT_MAKE && listed && g_hash_table_contains(objects->old, name))
		return effect->kind == EFFECT_PUT &&
		       judgement_give(judgement, REACH_MACHINE, event->call, "alter %s", name);
	if (effect->kind != EFFECT_MAKE && !listed)
		g_hash_table_add(objects->unsure, g_strdup(name));
	g_autofree char *what = g_strdup_printf("leave %s behind", name);
	g_tree_insert(objects->made, g_strdup(name),
		      judgement_offence(judgement, event->call, what));
	return false;
}

bool objects_judge(struct objects *objects, const struct judgement *judgement)
{
	const struct event *event = judgement->event;
	const struct effect *effect = judgement->effect;

	if (effect->object != OBJECT_KEY &&
	    owned_namespace(judgement->scope->owned, event, NAMESPACE_IPC))
		return false;
	if (effect->kind != EFFECT_ALTER && effect->kind != EFFECT_REMOVE)
		return judge_making(objects, judgement);

	g_autofree char *name = name_of_target(judgement);
	const char *verb = effect->kind == EFFECT_ALTER ? "alter" : "remove";
	/* A program clears the name of its own queue before it makes that. */
	if (!owns_target(objects, judgement, name))
		return event->error != ENOENT &&
		       judgement_give(judgement, REACH_MACHINE, event->call, "%s %s", verb, name);
	if (!name || !judgement->offences || event->error)
		return false;
	if (effect->kind == EFFECT_REMOVE)
		g_tree_insert(objects->made, g_strdup(name), NULL);
	return g_hash_table_contains(objects->unsure, name) &&
	       judgement_give(judgement, REACH_UNKNOWN, event->call,
			      "%s %s, which may have been there before", verb, name);
}

void objects_finish(struct objects *objects, const struct owned *owned, struct offences *offences)
{
	GHashTableIter each;
	void *pid, *offence;

	for (g_hash_table_iter_init(&each, objects->in_session);
	     g_hash_table_iter_next(&each, &pid, &offence);) {
		if (owned_descends(owned, GPOINTER_TO_INT(pid), objects->joined))
			continue;
		offences_take(offences, offence);
		g_hash_table_iter_steal(&each);
	}
	offences_take_all(offences, objects->made);
}
