#include "fuzz/calls/avoided_calls.h"

#include "fuzz/calls/avoided_images.h"
#include "fuzz/calls/call_pattern.h"
#include "fuzz/tuning.h"

struct entry {
	struct call_pattern *pattern;
	bool known, is_generalised;
	unsigned doublings;
	double hit_at, avoided_until; /* 0 before the first hit */
};

struct avoided_calls {
	GHashTable *by_title;
	struct avoided_images *images;
	size_t enabled_calls; /* 0 if not known */
	GRWLock lock;
	_Atomic bool has_any;
};

#define WRITING(avoided)                                                                           \
	G_GNUC_UNUSED g_autoptr(GRWLockWriterLocker) locker =                                      \
		g_rw_lock_writer_locker_new(&(avoided)->lock)

static void entry_free(void *entry)
{
	call_pattern_free(((struct entry *)entry)->pattern);
	g_free(entry);
}

struct avoided_calls *avoided_calls_new(void)
{
	struct avoided_calls *avoided = g_new0(struct avoided_calls, 1);

	avoided->by_title = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
	avoided->images = avoided_images_new();
	g_rw_lock_init(&avoided->lock);
	return avoided;
}

void avoided_calls_free(struct avoided_calls *avoided)
{
	if (!avoided)
		return;
	g_hash_table_unref(avoided->by_title);
	avoided_images_free(avoided->images);
	g_rw_lock_clear(&avoided->lock);
	g_free(avoided);
}

void avoided_calls_set_enabled(struct avoided_calls *avoided, size_t count)
{
	WRITING(avoided);
	avoided->enabled_calls = count;
}

/* A generalised pattern may be a whole call, and hide every bug that needs it. */
static double avoided_until(const struct avoided_calls *avoided, const struct entry *entry)
{
	const double longest = MAX(AVOID_GUESS_S, avoided->enabled_calls * AVOID_PER_CALL_S);

	return entry->is_generalised && avoided->enabled_calls
		       ? MIN(entry->avoided_until, entry->hit_at + longest)
		       : entry->avoided_until;
}

static struct entry *entry_for(struct avoided_calls *avoided, const char *title)
{
	avoided->has_any = true;
	if (!g_hash_table_contains(avoided->by_title, title))
		g_hash_table_insert(avoided->by_title, g_strdup(title), g_new0(struct entry, 1));
	return g_hash_table_lookup(avoided->by_title, title);
}

void avoided_calls_hit(struct avoided_calls *avoided, const char *title, const struct prog *prog,
		       const struct syscall *suspect, double now)
{
	WRITING(avoided);
	struct entry *entry = entry_for(avoided, title);
	const double until = avoided_until(avoided, entry);
	bool was_avoided = now < until;
	double free_since = was_avoided ? entry->hit_at : until;
	bool is_frequent = entry->avoided_until && now - free_since < AVOID_FREQUENT_S;

	if (avoided_images_hit(avoided->images, title, prog, suspect, now) && !entry->known)
		return;
	if (!entry->known) {
		call_pattern_free(entry->pattern);
		entry->pattern = call_pattern_of_guess(prog, suspect);
	} else if (was_avoided && is_frequent) {
		call_pattern_generalise(entry->pattern, prog);
		entry->is_generalised = true;
	}
	entry->hit_at = now;
	if (was_avoided)
		return;
	entry->doublings = is_frequent ? MIN(entry->doublings + 1, AVOID_MAX_DOUBLINGS) : 0;
	entry->avoided_until =
		now + ((entry->known ? AVOID_KNOWN_S : AVOID_GUESS_S) << entry->doublings);
}

void avoided_calls_learn(struct avoided_calls *avoided, const char *title,
			 const struct script *reproducer, double now)
{
	WRITING(avoided);
	struct entry *entry = entry_for(avoided, title);

	call_pattern_free(entry->pattern);
	entry->pattern = call_pattern_of_reproducer(reproducer);
	entry->known = true;
	entry->is_generalised = false;
	entry->doublings = 0;
	/* A crash of an earlier run may happen once, to show that it is still there. */
	if (entry->avoided_until)
		entry->avoided_until = now + AVOID_KNOWN_S;
}

void avoided_calls_remove(struct avoided_calls *avoided, struct prog *prog, double now)
{
	GHashTableIter iter;

	if (!avoided->has_any)
		return;

	G_GNUC_UNUSED g_autoptr(GRWLockReaderLocker) locker =
		g_rw_lock_reader_locker_new(&avoided->lock);
	avoided_images_remove(avoided->images, prog, now);
	g_hash_table_iter_init(&iter, avoided->by_title);
	for (void *value; g_hash_table_iter_next(&iter, NULL, &value);) {
		const struct entry *entry = value;

		if (now < avoided_until(avoided, entry))
			call_pattern_break(entry->pattern, prog);
	}
}
