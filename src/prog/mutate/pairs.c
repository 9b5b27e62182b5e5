#include "prog/mutate/pairs.h"

#include "prog/minimise/dependencies.h"

struct pairs {
	GHashTable *followers; /* struct syscall -> GPtrArray of them, with repeats */
};

struct pairs *pairs_new(void)
{
	struct pairs *pairs = g_new(struct pairs, 1);

	pairs->followers =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	return pairs;
}

void pairs_free(struct pairs *pairs)
{
	if (!pairs)
		return;
	g_hash_table_unref(pairs->followers);
	g_free(pairs);
}

void pairs_learn(struct pairs *pairs, const struct prog *prog, size_t index)
{
	struct dependencies dependencies;

	dependencies_find(&dependencies, prog);
	for (size_t i = 0; i < index; i++) {
		void *first = (void *)prog_syscall(prog, i);
		GPtrArray *followers = g_hash_table_lookup(pairs->followers, first);

		/* The descriptions say as much already. */
		if (dependencies.makers[index] >> i & 1)
			continue;
		if (!followers)
			g_hash_table_insert(pairs->followers, first, followers = g_ptr_array_new());
		g_ptr_array_add(followers, (void *)prog_syscall(prog, index));
	}
}

bool pairs_are_known(const struct pairs *pairs)
{
	return g_hash_table_size(pairs->followers);
}

const struct syscall *pairs_pick_next(const struct pairs *pairs, struct rng *rng,
				      const struct syscall *first)
{
	const GPtrArray *followers = g_hash_table_lookup(pairs->followers, first);

	return followers ? followers->pdata[rng_below(rng, followers->len)] : NULL;
}
