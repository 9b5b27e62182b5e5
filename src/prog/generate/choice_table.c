#include "prog/generate/choice_table.h"

#include "prog/core/arg.h"
#include "prog/select/resources.h"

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
struct choice_table {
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

static GArray *new_pool(struct choice_table *choice_table)
{
	GArray *pool = g_array_new(false, false, sizeof(struct entry));

	g_ptr_array_add(choice_table->pools, pool);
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

static void add_to_topics(struct choice_table *choice_table, const struct syscall *syscall)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	struct mentions mentions = { .seen = seen };

	for (size_t i = 0; i < syscall->arg_count; i++)
		find_mentions(syscall->args[i].type, 0, &mentions);
	choice_table->takes_address[syscall->index] = mentions.files || mentions.procs;
	add_entry(choice_table->topics[TOPIC_ANY], syscall, 1);
	/* A call that needs a socket to get at the file is more about the socket. */
	if (mentions.files)
		add_entry(choice_table->topics[TOPIC_FILES], syscall,
			  syscall_names_file(syscall) ? 1 : 0.25);
	if (syscall_creates_file(syscall))
		add_entry(choice_table->topics[TOPIC_CREATION], syscall,
			  syscall->need_count ? 0.1 : 1);
	if (mentions.vmas)
		add_entry(choice_table->topics[TOPIC_PAGES], syscall, 1);
}

static void add_user(struct choice_table *choice_table, const struct syscall *syscall,
		     const struct resource *kind)
{
	/* A call that only carries the resource in a message is seldom about it. */
	double share = 1.0 / (1 + syscall->need_count);

	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;

		if (type->kind == TYPE_RESOURCE && type->resource == kind)
			share = 1;
	}
	add_entry(choice_table->users[kind->index], syscall, share);
}

static void add_chosen(struct choice_table *choice_table, const struct syscall *syscall)
{
	add_to_topics(choice_table, syscall);
	for (size_t i = 0; i < syscall->need_count; i++)
		add_user(choice_table, syscall, syscall->needs[i]);
	for (const char *const *group = syscall->groups; *group; group++) {
		GArray *pool = g_hash_table_lookup(choice_table->groups, *group);

		if (!pool) {
			pool = new_pool(choice_table);
			g_hash_table_insert(choice_table->groups, (char *)*group, pool);
		}
		add_entry(pool, syscall, 1);
	}
}

static void add_maker(struct choice_table *choice_table, const struct syscall *syscall,
		      const struct resource *wanted)
{
	/* Each need is another call, and another chance to fail. */
	double share = 1.0 / (1 + 3 * syscall->need_count);

	if (syscall_makes_exactly(syscall, wanted))
		share *= 4;
	if (!syscall_constructs(syscall, wanted))
		share /= 64;
	/* One that opens a file needs the right sort of file to be there. */
	if (syscall_names_file(syscall) && !syscall_creates_file(syscall))
		share /= 8;
	if (syscall->leaves & WIRE_LEAVES_PROCESS)
		share /= 8;
	add_entry(choice_table->makers[wanted->index], syscall, share);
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

struct choice_table *choice_table_new(const struct catalog *catalog, const enum call_use *uses)
{
	struct choice_table *choice_table = g_new0(struct choice_table, 1);
	size_t count = catalog_syscall_count(catalog), kinds = catalog_resource_count(catalog);

	choice_table->uses = g_memdup2(uses, count * sizeof(*uses));
	choice_table->takes_address = g_new0(bool, count);
	choice_table->pools = g_ptr_array_new_with_free_func(free_pool);
	choice_table->groups = g_hash_table_new(g_str_hash, g_str_equal);
	choice_table->kinds = kinds;
	choice_table->users = g_new(GArray *, kinds);
	choice_table->makers = g_new(GArray *, kinds);
	for (size_t i = 0; i < kinds; i++) {
		choice_table->users[i] = new_pool(choice_table);
		choice_table->makers[i] = new_pool(choice_table);
	}

	size_t resource_pools = choice_table->pools->len;
	for (size_t i = 0; i < TOPIC_COUNT; i++)
		choice_table->topics[i] = new_pool(choice_table);
	for (size_t i = 0; i < count; i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (syscall->no_generate)
			choice_table->uses[i] = CALL_UNUSED;
		if (choice_table->uses[i] == CALL_CHOSEN)
			add_chosen(choice_table, syscall);
		for (size_t j = 0; choice_table->uses[i] != CALL_UNUSED && j < kinds; j++) {
			if (syscall_makes(syscall, catalog_resource(catalog, j)))
				add_maker(choice_table, syscall, catalog_resource(catalog, j));
		}
	}
	g_assert(choice_table->topics[TOPIC_ANY]->len);
	for (size_t i = 0; i < choice_table->pools->len; i++) {
		damp_variants(choice_table->pools->pdata[i], i < resource_pools);
		sum_shares(choice_table->pools->pdata[i], NULL);
	}
	return choice_table;
}

/* A maker is picked for what it makes, so those stay as they are. */
void choice_table_set_weights(struct choice_table *choice_table, const double *favour)
{
	for (size_t i = 0; i < choice_table->kinds; i++)
		sum_shares(choice_table->users[i], favour);
	for (size_t i = 2 * choice_table->kinds; i < choice_table->pools->len; i++)
		sum_shares(choice_table->pools->pdata[i], favour);
}

void choice_table_set_paths(struct choice_table *choice_table, struct paths *paths)
{
	choice_table->paths = paths;
}

const char *chooser_pick_path(const struct choice_table *choice_table, struct rng *rng,
			      const char *glob)
{
	const GPtrArray *found =
		choice_table->paths ? paths_matching(choice_table->paths, glob) : NULL;

	return found && found->len ? found->pdata[rng_below(rng, found->len)] : NULL;
}

void choice_table_free(struct choice_table *choice_table)
{
	if (!choice_table)
		return;
	g_hash_table_unref(choice_table->groups);
	g_ptr_array_unref(choice_table->pools);
	g_free(choice_table->users);
	g_free(choice_table->makers);
	g_free(choice_table->takes_address);
	g_free(choice_table->uses);
	g_free(choice_table);
}

enum call_use chooser_use(const struct choice_table *choice_table, const struct syscall *syscall)
{
	return choice_table->uses[syscall->index];
}

bool chooser_takes_address(const struct choice_table *choice_table, const struct syscall *syscall)
{
	return choice_table->takes_address[syscall->index];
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

const struct syscall *chooser_pick(const struct choice_table *choice_table, struct rng *rng,
				   enum call_topic topic)
{
	return pick(choice_table->topics[topic], rng);
}

/* The worth of the calls that take any @level, to a resource of its descendant @kind. */
static unsigned level_interest(const struct choice_table *choice_table, const struct resource *kind,
			       const struct resource *level)
{
	unsigned users = MIN(choice_table->users[level->index]->len, ENOUGH_USERS);

	if (level->parent)
		return users * (level == kind ? 6 : 4);
	return users * (level == kind ? 3 : 1);
}

unsigned chooser_interest(const struct choice_table *choice_table, const struct resource *kind)
{
	unsigned sum = 0;

	for (const struct resource *level = kind; level; level = level->parent)
		sum += level_interest(choice_table, kind, level);
	return sum;
}

const struct syscall *chooser_pick_user(const struct choice_table *choice_table, struct rng *rng,
					const struct resource *kind)
{
	uint64_t point = rng_below(rng, chooser_interest(choice_table, kind));

	for (const struct resource *level = kind; level; level = level->parent) {
		unsigned interest = level_interest(choice_table, kind, level);

		if (point < interest)
			return pick(choice_table->users[level->index], rng);
		point -= interest;
	}
	return NULL;
}

const struct syscall *chooser_pick_in_group(const struct choice_table *choice_table,
					    struct rng *rng, const struct syscall *member)
{
	size_t count = g_strv_length((char **)member->groups);

	if (!count)
		return NULL;
	return pick(
		g_hash_table_lookup(choice_table->groups, member->groups[rng_below(rng, count)]),
		rng);
}

const struct syscall *chooser_pick_maker(const struct choice_table *choice_table, struct rng *rng,
					 const struct resource *wanted)
{
	return pick(choice_table->makers[wanted->index], rng);
}
