#include "prog/generate/chooser.h"

#include "prog/analysis/supply.h"
#include "prog/core/arg.h"

#include <math.h>
#include <string.h>

/* A kind with more calls than this is no more interesting for it. */
#define ENOUGH_USERS 12

/* A file name or vma that is nested deeper than this is seldom generated. */
#define MAX_MENTION_DEPTH 12

struct entry {
	const struct syscall *syscall;
	double share;
	double end; /* the sum of the shares up to and including this one */
};

/* A pool is a GArray of struct entry. */
struct chooser {
	enum call_use *uses;
	bool *takes_address;
	GPtrArray *pools; /* owns all of them */
	GArray *topics[TOPIC_COUNT];
	size_t kinds;
	GArray **users, **makers; /* by resource; a user needs exactly that kind */
	GHashTable *groups;       /* name -> pool */
	struct paths *paths;      /* or NULL */
};

static void free_pool(void *pool)
{
	g_array_unref(pool);
}

static GArray *new_pool(struct chooser *chooser)
{
	GArray *pool = g_array_new(false, false, sizeof(struct entry));

	g_ptr_array_add(chooser->pools, pool);
	return pool;
}

static struct entry *entry_at(const GArray *pool, size_t index)
{
	return &g_array_index(pool, struct entry, index);
}

static void add_entry(GArray *pool, const struct syscall *syscall, double share)
{
	g_array_append_vals(pool, &(struct entry){ syscall, share, 0 }, 1);
}

/* Without this, a hundred socket options would crowd out bind and listen. */
static void damp_variants(GArray *pool, bool strongly)
{
	/* Calls are sorted by name, so the variants of one are neighbours. */
	for (size_t start = 0, end = 0; start < pool->len; start = end) {
		const char *name = entry_at(pool, start)->syscall->call_name;

		while (end < pool->len &&
		       strcmp(entry_at(pool, end)->syscall->call_name, name) == 0)
			end++;

		double root = sqrt(end - start);
		for (size_t i = start; i < end; i++)
			entry_at(pool, i)->share /= strongly ? root : sqrt(root);
	}
}

struct mentions {
	GHashTable *seen;
	bool files, vmas, procs;
};

static void find_mentions(const struct type *type, unsigned depth, struct mentions *mentions)
{
	mentions->files |= type_is_buffer(type, BUFFER_FILENAME);
	mentions->vmas |= type->kind == TYPE_VMA;
	mentions->procs |= type->kind == TYPE_PROC;
	if (depth > MAX_MENTION_DEPTH)
		return;
	if (type->kind == TYPE_PTR && type->ptr.dir != DIR_OUT) {
		find_mentions(type->ptr.to, depth + 1, mentions);
	} else if (type->kind == TYPE_ARRAY) {
		find_mentions(type->element, depth + 1, mentions);
	} else if (type->kind >= TYPE_STRUCT && g_hash_table_add(mentions->seen, (void *)type)) {
		for (size_t i = 0; i < type->record.count; i++)
			find_mentions(type->record.fields[i].type, depth + 1, mentions);
	}
}

static void add_to_topics(struct chooser *chooser, const struct syscall *syscall)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	struct mentions mentions = { .seen = seen };

	for (size_t i = 0; i < syscall->arg_count; i++)
		find_mentions(syscall->args[i].type, 0, &mentions);
	chooser->takes_address[syscall->index] = mentions.files || mentions.procs;
	add_entry(chooser->topics[TOPIC_ANY], syscall, 1);
	/* A call that needs a socket to get at the file is more about the socket. */
	if (mentions.files)
		add_entry(chooser->topics[TOPIC_FILES], syscall,
			  syscall_names_file(syscall) ? 1 : 0.25);
	if (syscall_creates_file(syscall))
		add_entry(chooser->topics[TOPIC_CREATION], syscall, syscall->need_count ? 0.1 : 1);
	if (mentions.vmas)
		add_entry(chooser->topics[TOPIC_PAGES], syscall, 1);
}

static void add_user(struct chooser *chooser, const struct syscall *syscall,
		     const struct resource *kind)
{
	/* A call that only carries the resource in a message is seldom about it. */
	double share = 1.0 / (1 + syscall->need_count);

	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;

		if (type->kind == TYPE_RESOURCE && type->resource == kind)
			share = 1;
	}
	add_entry(chooser->users[kind->index], syscall, share);
}

static void add_chosen(struct chooser *chooser, const struct syscall *syscall)
{
	add_to_topics(chooser, syscall);
	for (size_t i = 0; i < syscall->need_count; i++)
		add_user(chooser, syscall, syscall->needs[i]);
	for (const char *const *group = syscall->groups; *group; group++) {
		GArray *pool = g_hash_table_lookup(chooser->groups, *group);

		if (!pool) {
			pool = new_pool(chooser);
			g_hash_table_insert(chooser->groups, (char *)*group, pool);
		}
		add_entry(pool, syscall, 1);
	}
}

static void add_maker(struct chooser *chooser, const struct syscall *syscall,
		      const struct resource *wanted)
{
	/* Each need is another call, and another chance to fail. */
	double share = 1.0 / (1 + 3 * syscall->need_count);

	if (syscall_makes_exactly(syscall, wanted))
		share *= 4;
	if (!syscall_supplies(syscall, wanted))
		share /= 64;
	/* One that opens a file needs the right sort of file to be there. */
	if (syscall_names_file(syscall) && !syscall_creates_file(syscall))
		share /= 8;
	if (syscall->leaves & WIRE_LEAVES_PROCESS)
		share /= 8;
	add_entry(chooser->makers[wanted->index], syscall, share);
}

/* @favour may be NULL. */
static void sum_shares(const GArray *pool, const double *favour)
{
	double sum = 0;

	for (size_t i = 0; i < pool->len; i++) {
		struct entry *entry = entry_at(pool, i);

		entry->end = sum += entry->share * (favour ? favour[entry->syscall->index] : 1);
	}
}

struct chooser *chooser_new(const struct catalog *catalog, const enum call_use *uses)
{
	struct chooser *chooser = g_new0(struct chooser, 1);
	size_t count = catalog_syscall_count(catalog), kinds = catalog_resource_count(catalog);

	chooser->uses = g_memdup2(uses, count * sizeof(*uses));
	chooser->takes_address = g_new0(bool, count);
	chooser->pools = g_ptr_array_new_with_free_func(free_pool);
	chooser->groups = g_hash_table_new(g_str_hash, g_str_equal);
	chooser->kinds = kinds;
	chooser->users = g_new(GArray *, kinds);
	chooser->makers = g_new(GArray *, kinds);
	for (size_t i = 0; i < kinds; i++) {
		chooser->users[i] = new_pool(chooser);
		chooser->makers[i] = new_pool(chooser);
	}

	size_t resource_pools = chooser->pools->len;
	for (size_t i = 0; i < TOPIC_COUNT; i++)
		chooser->topics[i] = new_pool(chooser);
	for (size_t i = 0; i < count; i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (syscall->no_generate)
			chooser->uses[i] = CALL_UNUSED;
		if (chooser->uses[i] == CALL_CHOSEN)
			add_chosen(chooser, syscall);
		for (size_t j = 0; chooser->uses[i] != CALL_UNUSED && j < kinds; j++) {
			if (syscall_makes(syscall, catalog_resource(catalog, j)))
				add_maker(chooser, syscall, catalog_resource(catalog, j));
		}
	}
	g_assert(chooser->topics[TOPIC_ANY]->len);
	for (size_t i = 0; i < chooser->pools->len; i++) {
		damp_variants(chooser->pools->pdata[i], i < resource_pools);
		sum_shares(chooser->pools->pdata[i], NULL);
	}
	return chooser;
}

/* A maker is picked for what it makes, so those stay as they are. */
void chooser_favour(struct chooser *chooser, const double *favour)
{
	for (size_t i = 0; i < chooser->kinds; i++)
		sum_shares(chooser->users[i], favour);
	for (size_t i = 2 * chooser->kinds; i < chooser->pools->len; i++)
		sum_shares(chooser->pools->pdata[i], favour);
}

void chooser_set_paths(struct chooser *chooser, struct paths *paths)
{
	chooser->paths = paths;
}

const char *chooser_pick_path(const struct chooser *chooser, struct rng *rng, const char *glob)
{
	const GPtrArray *found = chooser->paths ? paths_matching(chooser->paths, glob) : NULL;

	return found && found->len ? found->pdata[rng_below(rng, found->len)] : NULL;
}

void chooser_free(struct chooser *chooser)
{
	if (!chooser)
		return;
	g_hash_table_unref(chooser->groups);
	g_ptr_array_unref(chooser->pools);
	g_free(chooser->users);
	g_free(chooser->makers);
	g_free(chooser->takes_address);
	g_free(chooser->uses);
	g_free(chooser);
}

enum call_use chooser_use(const struct chooser *chooser, const struct syscall *syscall)
{
	return chooser->uses[syscall->index];
}

bool chooser_takes_address(const struct chooser *chooser, const struct syscall *syscall)
{
	return chooser->takes_address[syscall->index];
}

static const struct syscall *pick(const GArray *pool, struct rng *rng)
{
	if (!pool || !pool->len)
		return NULL;

	size_t low = 0, high = pool->len - 1;
	double point = (double)(rng_next(rng) >> 11) * 0x1p-53 * entry_at(pool, high)->end;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (entry_at(pool, middle)->end > point)
			high = middle;
		else
			low = middle + 1;
	}
	return entry_at(pool, low)->syscall;
}

const struct syscall *chooser_pick(const struct chooser *chooser, struct rng *rng,
				   enum call_topic topic)
{
	return pick(chooser->topics[topic], rng);
}

/* The worth of the calls that take any @level, to a resource of its descendant @kind. */
static unsigned level_interest(const struct chooser *chooser, const struct resource *kind,
			       const struct resource *level)
{
	unsigned users = MIN(chooser->users[level->index]->len, ENOUGH_USERS);

	if (level->parent)
		return users * (level == kind ? 6 : 4);
	return users * (level == kind ? 3 : 1);
}

unsigned chooser_interest(const struct chooser *chooser, const struct resource *kind)
{
	unsigned sum = 0;

	for (const struct resource *level = kind; level; level = level->parent)
		sum += level_interest(chooser, kind, level);
	return sum;
}

const struct syscall *chooser_pick_user(const struct chooser *chooser, struct rng *rng,
					const struct resource *kind)
{
	uint64_t point = rng_below(rng, chooser_interest(chooser, kind));

	for (const struct resource *level = kind; level; level = level->parent) {
		unsigned interest = level_interest(chooser, kind, level);

		if (point < interest)
			return pick(chooser->users[level->index], rng);
		point -= interest;
	}
	return NULL;
}

const struct syscall *chooser_pick_in_group(const struct chooser *chooser, struct rng *rng,
					    const struct syscall *member)
{
	size_t count = g_strv_length((char **)member->groups);

	if (!count)
		return NULL;
	return pick(g_hash_table_lookup(chooser->groups, member->groups[rng_below(rng, count)]),
		    rng);
}

const struct syscall *chooser_pick_maker(const struct chooser *chooser, struct rng *rng,
					 const struct resource *wanted)
{
	return pick(chooser->makers[wanted->index], rng);
}
