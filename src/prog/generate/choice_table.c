#include "prog/generate/choice_table.h"

#include "prog/core/arg.h"
#include "prog/disks/disk_calls.h"
#include "prog/generate/random.h"
#include "prog/generate/tuning.h"
#include "prog/select/resources.h"

#include <math.h>
#include <string.h>

struct entry {
	const struct syscall *syscall;
	double weight;
	double end; /* the sum of the weights up to and including this one */
};

/* A list is a GArray of struct entry. */
struct choice_table {
	enum call_use *uses;
	bool *takes_address;
	GPtrArray *lists; /* owns all of them */
	GArray *topics[TOPIC_COUNT];
	size_t kinds;
	GArray **users, **makers; /* by resource; a user needs exactly that kind */
	GHashTable *groups;       /* name -> list */
	struct paths *paths;      /* or NULL */
	struct aliases *aliases;  /* or NULL */
};

static GArray *new_list(struct choice_table *table)
{
	GArray *list = g_array_new(false, false, sizeof(struct entry));

	g_ptr_array_add(table->lists, list);
	return list;
}

static struct entry *entry_at(const GArray *list, size_t index)
{
	return &g_array_index(list, struct entry, index);
}

static void add_entry(GArray *list, const struct syscall *syscall, double weight)
{
	g_array_append_vals(list, &(struct entry){ syscall, weight, 0 }, 1);
}

/* Without this, a hundred socket options would crowd out bind and listen. */
static void damp_variants(GArray *list, bool strongly)
{
	/* Calls are sorted by name, so the variants of one are neighbours. */
	for (size_t start = 0, end = 0; start < list->len; start = end) {
		const char *name = entry_at(list, start)->syscall->call_name;

		while (end < list->len &&
		       strcmp(entry_at(list, end)->syscall->call_name, name) == 0)
			end++;

		double root = sqrt(end - start);
		for (size_t i = start; i < end; i++)
			entry_at(list, i)->weight /= strongly ? root : sqrt(root);
	}
}

struct contents {
	GHashTable *seen;
	bool files, vmas, procs;
};

static void find_contents(const struct type *type, unsigned depth, struct contents *contents)
{
	contents->files |= type_is_buffer(type, BUFFER_FILENAME);
	contents->vmas |= type->kind == TYPE_VMA;
	contents->procs |= type->kind == TYPE_PROC;
	if (depth > CONTENTS_DEPTH)
		return;
	if (type->kind == TYPE_PTR && type->ptr.dir != DIR_OUT) {
		find_contents(type->ptr.to, depth + 1, contents);
	} else if (type->kind == TYPE_ARRAY) {
		find_contents(type->element, depth + 1, contents);
	} else if (type->kind >= TYPE_STRUCT && g_hash_table_add(contents->seen, (void *)type)) {
		for (size_t i = 0; i < type->record.count; i++)
			find_contents(type->record.fields[i].type, depth + 1, contents);
	}
}

static double damage_factor(const struct syscall *syscall)
{
	return syscall_mounts_disk(syscall) && syscall_may_damage_image(syscall)
		       ? DISK_DAMAGED_FACTOR
		       : 1;
}

static void add_to_topics(struct choice_table *table, const struct syscall *syscall)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	struct contents contents = { .seen = seen };

	for (size_t i = 0; i < syscall->arg_count; i++)
		find_contents(syscall->args[i].type, 0, &contents);
	table->takes_address[syscall->index] = contents.files || contents.procs;
	add_entry(table->topics[TOPIC_ANY], syscall, 1);
	add_entry(table->topics[TOPIC_SLOW], syscall, 1);
	if (contents.files)
		add_entry(table->topics[TOPIC_FILES], syscall,
			  syscall_names_file(syscall) ? 1 : NESTED_FILE_FACTOR);
	if (syscall_creates_file(syscall))
		add_entry(table->topics[TOPIC_CREATION], syscall,
			  syscall->need_count ? NEEDY_CREATOR_FACTOR : 1);
	if (syscall_mounts_disk(syscall))
		add_entry(table->topics[TOPIC_MOUNTS], syscall, damage_factor(syscall));
	if (contents.vmas)
		add_entry(table->topics[TOPIC_PAGES], syscall, 1);
}

static void add_user(struct choice_table *table, const struct syscall *syscall,
		     const struct resource *kind)
{
	/* A call that only carries the resource in a message is seldom about it. */
	double weight = 1.0 / (1 + syscall->need_count);

	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;

		if (type->kind == TYPE_RESOURCE && type->resource == kind)
			weight = 1;
	}
	add_entry(table->users[kind->index], syscall, weight);
}

static void add_chosen(struct choice_table *table, const struct syscall *syscall)
{
	add_to_topics(table, syscall);
	for (size_t i = 0; i < syscall->need_count; i++)
		add_user(table, syscall, syscall->needs[i]);
	for (const char *const *group = syscall->groups; *group; group++) {
		GArray *list = g_hash_table_lookup(table->groups, *group);

		if (!list) {
			list = new_list(table);
			g_hash_table_insert(table->groups, (char *)*group, list);
		}
		add_entry(list, syscall, 1);
	}
}

static void add_maker(struct choice_table *table, const struct syscall *syscall,
		      const struct resource *wanted)
{
	double weight = damage_factor(syscall) / (1 + MAKER_NEED_COST * syscall->need_count);

	/* It needs a mount before it, whose root will do as well. */
	if (syscall_remounts_disk(syscall))
		return;
	if (syscall_makes_exactly(syscall, wanted))
		weight *= MAKER_EXACT_FACTOR;
	if (!syscall_constructs(syscall, wanted))
		weight *= MAKER_COPY_FACTOR;
	if (syscall_names_file(syscall) && !syscall_creates_file(syscall))
		weight *= MAKER_OPEN_FACTOR;
	if (syscall_mounts_disk(syscall))
		weight *= MAKER_MOUNT_FACTOR;
	if (syscall->leaves & WIRE_LEAVES_PROCESS)
		weight *= MAKER_PROCESS_FACTOR;
	add_entry(table->makers[wanted->index], syscall, weight);
}

static void add_makers(struct choice_table *table, const struct catalog *catalog)
{
	g_autoptr(GPtrArray) lists = resources_list_makers(catalog);

	for (size_t i = 0; i < lists->len; i++) {
		const GPtrArray *makers = lists->pdata[i];

		for (size_t j = 0; j < makers->len; j++)
			if (choice_table_use(table, makers->pdata[j]) != CALL_UNUSED)
				add_maker(table, makers->pdata[j], catalog_resource(catalog, i));
	}
}

/* @factors may be NULL. */
static void sum_weights(const GArray *list, const double *factors)
{
	double sum = 0;

	for (size_t i = 0; i < list->len; i++) {
		struct entry *entry = entry_at(list, i);

		entry->end = sum += entry->weight * (factors ? factors[entry->syscall->index] : 1);
	}
}

struct choice_table *choice_table_new(const struct catalog *catalog, const enum call_use *uses)
{
	struct choice_table *table = g_new0(struct choice_table, 1);
	size_t count = catalog_syscall_count(catalog), kinds = catalog_resource_count(catalog);

	table->uses = g_memdup2(uses, count * sizeof(*uses));
	table->takes_address = g_new0(bool, count);
	table->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	table->groups = g_hash_table_new(g_str_hash, g_str_equal);
	table->kinds = kinds;
	table->users = g_new(GArray *, kinds);
	table->makers = g_new(GArray *, kinds);
	for (size_t i = 0; i < kinds; i++) {
		table->users[i] = new_list(table);
		table->makers[i] = new_list(table);
	}

	size_t resource_lists = table->lists->len;
	for (size_t i = 0; i < TOPIC_COUNT; i++)
		table->topics[i] = new_list(table);
	for (size_t i = 0; i < count; i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (syscall->no_generate)
			table->uses[i] = CALL_UNUSED;
		if (table->uses[i] == CALL_CHOSEN)
			add_chosen(table, syscall);
	}
	add_makers(table, catalog);
	g_assert(table->topics[TOPIC_ANY]->len);
	for (size_t i = 0; i < table->lists->len; i++) {
		damp_variants(table->lists->pdata[i], i < resource_lists);
		sum_weights(table->lists->pdata[i], NULL);
	}
	return table;
}

/* A maker is picked for what it makes, so those stay as they are. */
void choice_table_set_weights(struct choice_table *table, const double *factors)
{
	for (size_t i = 0; i < table->kinds; i++)
		sum_weights(table->users[i], factors);
	for (size_t i = 2 * table->kinds; i < table->lists->len; i++)
		sum_weights(table->lists->pdata[i], factors);
}

void choice_table_set_topic_weights(struct choice_table *table, enum call_topic topic,
				    const double *factors)
{
	sum_weights(table->topics[topic], factors);
}

void choice_table_set_paths(struct choice_table *table, struct paths *paths)
{
	table->paths = paths;
}

const char *choice_table_pick_path(const struct choice_table *table, struct rng *rng,
				   const char *glob)
{
	const GPtrArray *found = table->paths ? paths_matching(table->paths, glob) : NULL;

	return found && found->len ? found->pdata[rng_below(rng, found->len)] : NULL;
}

void choice_table_set_aliases(struct choice_table *table, struct aliases *aliases)
{
	table->aliases = aliases;
}

const char *choice_table_pick_alias(const struct choice_table *table, struct rng *rng,
				    const char *pattern)
{
	return table->aliases ? aliases_pick(table->aliases, rng, pattern) : NULL;
}

void choice_table_free(struct choice_table *table)
{
	if (!table)
		return;
	g_hash_table_unref(table->groups);
	g_ptr_array_unref(table->lists);
	g_free(table->users);
	g_free(table->makers);
	g_free(table->takes_address);
	g_free(table->uses);
	g_free(table);
}

enum call_use choice_table_use(const struct choice_table *table, const struct syscall *syscall)
{
	return table->uses[syscall->index];
}

bool choice_table_takes_address(const struct choice_table *table, const struct syscall *syscall)
{
	return table->takes_address[syscall->index];
}

static const struct syscall *pick(const GArray *list, struct rng *rng)
{
	if (!list || !list->len)
		return NULL;

	size_t low = 0, high = list->len - 1;
	double point = (double)(rng_next(rng) >> 11) * 0x1p-53 * entry_at(list, high)->end;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (entry_at(list, middle)->end > point)
			high = middle;
		else
			low = middle + 1;
	}
	return entry_at(list, low)->syscall;
}

const struct syscall *choice_table_pick(const struct choice_table *table, struct rng *rng,
					enum call_topic topic)
{
	return pick(table->topics[topic], rng);
}

/* The weight of the calls that take any @level, to a resource of its descendant @kind. */
static unsigned level_weight(const struct choice_table *table, const struct resource *kind,
			     const struct resource *level)
{
	unsigned users = MIN(table->users[level->index]->len, ENOUGH_USERS);

	if (level->parent)
		return users * (level == kind ? 6 : 4);
	return users * (level == kind ? 3 : 1);
}

unsigned choice_table_resource_weight(const struct choice_table *table, const struct resource *kind)
{
	unsigned sum = 0;

	for (const struct resource *level = kind; level; level = level->parent)
		sum += level_weight(table, kind, level);
	return sum;
}

const struct syscall *choice_table_pick_user(const struct choice_table *table, struct rng *rng,
					     const struct resource *kind)
{
	uint64_t point = rng_below(rng, choice_table_resource_weight(table, kind));

	for (const struct resource *level = kind; level; level = level->parent) {
		unsigned weight = level_weight(table, kind, level);

		if (point < weight)
			return pick(table->users[level->index], rng);
		point -= weight;
	}
	return NULL;
}

const struct syscall *choice_table_pick_in_group(const struct choice_table *table, struct rng *rng,
						 const struct syscall *member)
{
	size_t count = g_strv_length((char **)member->groups);

	if (!count)
		return NULL;
	return choice_table_pick_member(table, rng, member->groups[rng_below(rng, count)]);
}

const struct syscall *choice_table_pick_member(const struct choice_table *table, struct rng *rng,
					       const char *group)
{
	return pick(g_hash_table_lookup(table->groups, group), rng);
}

const struct syscall *choice_table_pick_mount(const struct choice_table *table, struct rng *rng,
					      const struct syscall *member)
{
	const GArray *mounts = table->topics[TOPIC_MOUNTS];
	const struct syscall *picked = NULL;
	uint64_t total = 0;

	for (size_t i = 0; i < mounts->len; i++) {
		const struct entry *entry = entry_at(mounts, i);
		double weight = entry->end - (i ? entry[-1].end : 0);

		if (g_strv_contains(member->groups, entry->syscall->groups[0]) &&
		    random_reservoir(rng, &total, 1 + 1000 * weight))
			picked = entry->syscall;
	}
	return picked;
}

const struct syscall *choice_table_pick_maker(const struct choice_table *table, struct rng *rng,
					      const struct resource *wanted)
{
	return pick(table->makers[wanted->index], rng);
}
