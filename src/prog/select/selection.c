#include "prog/select/selection.h"

#include "base/failure.h"
#include "base/text/nearest.h"
#include "prog/core/results.h"
#include "prog/select/domains.h"
#include "prog/select/resources.h"
#include "wire/program.h"

#include <fnmatch.h>
#include <string.h>

static bool fail_no_match(const char *what, const struct nearest *nearest, GError **err)
{
	g_autofree char *typed = g_strescape(nearest->typed, NULL);
	g_autofree char *hint = nearest_hint(nearest);

	return fail(err, FAILURE_INPUT, "no %s matches \"%s\"%s (see `trapline list %ss`)", what,
		    typed, hint, what);
}

static bool matches(const char *glob, const struct syscall *syscall)
{
	return fnmatch(glob, syscall->name, 0) == 0 || fnmatch(glob, syscall->call_name, 0) == 0;
}

static bool mark_glob(const struct catalog *catalog, const char *glob, bool *marks, GError **err)
{
	struct nearest nearest = { .typed = glob };
	size_t count = catalog_syscall_count(catalog);
	bool matched = false;

	for (size_t i = 0; i < count; i++)
		if (matches(glob, catalog_syscall(catalog, i)))
			marks[i] = matched = true;
	for (size_t i = 0; !matched && i < count; i++) {
		nearest_offer(&nearest, catalog_syscall(catalog, i)->name);
		nearest_offer(&nearest, catalog_syscall(catalog, i)->call_name);
	}
	return matched || fail_no_match("call", &nearest, err);
}

static bool mark_group(const struct catalog *catalog, const char *name, bool *marks, GError **err)
{
	struct nearest nearest = { .typed = name };
	bool matched = false;

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		for (const char *const *group = catalog_syscall(catalog, i)->groups; *group;
		     group++) {
			if (fnmatch(name, *group, 0) == 0)
				marks[i] = matched = true;
			else if (!matched)
				nearest_offer(&nearest, *group);
		}
	}
	return matched || fail_no_match("group", &nearest, err);
}

static bool is_empty(const char *const *list)
{
	return !list || !*list;
}

static bool apply_filter(const struct catalog *catalog, const struct call_filter *filter,
			 bool *asked, bool *disabled, GError **err)
{
	for (const char *const *glob = filter->calls; !is_empty(glob); glob++) {
		if (!mark_glob(catalog, *glob, asked, err))
			return false;
	}
	for (const char *const *group = filter->groups; !is_empty(group); group++) {
		if (!mark_group(catalog, *group, asked, err))
			return false;
	}
	for (const char *const *glob = filter->excluded; !is_empty(glob); glob++) {
		if (!mark_glob(catalog, *glob, disabled, err))
			return false;
	}
	if (is_empty(filter->calls) && is_empty(filter->groups))
		memset(asked, true, catalog_syscall_count(catalog));
	return true;
}

static bool has_all_needs(const struct syscall *syscall, const bool *available)
{
	for (size_t i = 0; i < syscall->need_count; i++) {
		if (!available[syscall->needs[i]->index])
			return false;
	}
	return true;
}

/* Adds to @available what the calls that are not @missing (or NULL) can make from it. */
static void add_makeable(const struct catalog *catalog, const bool *missing, bool *available)
{
	for (bool grew = true; grew;) {
		grew = false;
		for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
			const struct syscall *syscall = catalog_syscall(catalog, i);

			if ((missing && missing[i]) || syscall->no_generate ||
			    !has_all_needs(syscall, available))
				continue;
			for (size_t j = 0; j < syscall->make_count; j++) {
				for (const struct resource *kind = syscall->makes[j]; kind;
				     kind = kind->parent) {
					grew |= !available[kind->index];
					available[kind->index] = true;
				}
			}
		}
	}
}

void selection_disable_unreachable(const struct catalog *catalog, bool *available, bool *disabled)
{
	add_makeable(catalog, disabled, available);
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		disabled[i] |= !has_all_needs(catalog_syscall(catalog, i), available);
}

static void disable_missing(const struct catalog *catalog, const bool *missing, bool *disabled)
{
	size_t count = catalog_resource_count(catalog);
	g_autofree bool *described = g_new0(bool, count + 1);
	g_autofree bool *available = g_new0(bool, count + 1);

	/* A resource that no described call makes still counts: its special values are used. */
	add_makeable(catalog, NULL, described);
	for (size_t i = 0; i < count; i++)
		available[i] = !described[i];
	add_makeable(catalog, missing, available);
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		disabled[i] |= missing[i] || !has_all_needs(catalog_syscall(catalog, i), available);
}

/* Lower is simpler. */
static size_t maker_cost(const struct syscall *syscall, const struct resource *wanted)
{
	return 4 * syscall->need_count + (syscall->leaves & WIRE_LEAVES_PROCESS ? 4 : 0) +
	       (syscall_makes_exactly(syscall, wanted) ? 0 : 2) +
	       (strchr(syscall->name, '$') != NULL);
}

static const struct syscall *simplest_maker(const GPtrArray *makers, const struct resource *wanted,
					    const bool *disabled, const enum call_use *uses)
{
	const struct syscall *best = NULL;

	for (size_t i = 0; i < makers->len; i++) {
		const struct syscall *syscall = makers->pdata[i];

		if (!disabled[syscall->index] && uses[syscall->index] == CALL_UNUSED &&
		    syscall_constructs(syscall, wanted) &&
		    (!best || maker_cost(syscall, wanted) < maker_cost(best, wanted)))
			best = syscall;
	}
	return best;
}

static bool is_constructed(const GPtrArray *makers, const struct resource *wanted,
			   const enum call_use *uses)
{
	for (size_t i = 0; i < makers->len; i++) {
		const struct syscall *syscall = makers->pdata[i];

		if (uses[syscall->index] != CALL_UNUSED && syscall_constructs(syscall, wanted))
			return true;
	}
	return false;
}

static void add_supports(const GPtrArray *all_makers, const struct syscall *syscall,
			 const bool *disabled, enum call_use *uses, bool *seen)
{
	for (size_t i = 0; i < syscall->need_count; i++) {
		const struct resource *wanted = syscall->needs[i];
		const GPtrArray *makers = all_makers->pdata[wanted->index];

		if (seen[wanted->index])
			continue;
		seen[wanted->index] = true;
		if (is_constructed(makers, wanted, uses))
			continue;

		const struct syscall *first = simplest_maker(makers, wanted, disabled, uses);
		if (!first)
			continue;
		uses[first->index] = CALL_SUPPORTS;

		/* A second one gives variety, but only if it needs no makers itself. */
		const struct syscall *second = simplest_maker(makers, wanted, disabled, uses);
		if (second && !second->need_count &&
		    maker_cost(second, wanted) <= maker_cost(first, wanted) + 2)
			uses[second->index] = CALL_SUPPORTS;
		add_supports(all_makers, first, disabled, uses, seen);
	}
}

/* Says why a call that was asked for cannot be generated. */
static void fail_nothing_left(const struct catalog *catalog, const bool *asked,
			      const bool *excluded, GError **err)
{
	const char *reason = "every chosen call is excluded";

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		if (!asked[i] || excluded[i])
			continue;
		if (!catalog_syscall(catalog, i)->no_generate) {
			reason = "the kernel lacks the chosen calls, or the calls that they depend "
				 "on";
			break;
		}
		reason = "the chosen calls run only in programs that are given as seeds";
	}
	g_set_error(err, FAILURE, FAILURE_INPUT, "no call is left to generate: %s",
		    catalog_syscall_count(catalog) ? reason : "the catalog has no calls");
}

enum call_use *selection_make(const struct catalog *catalog, const struct call_filter *filter,
			      const bool *missing, GError **err)
{
	size_t count = catalog_syscall_count(catalog), chosen = 0;
	g_autofree bool *asked = g_new0(bool, count + 1);
	g_autofree bool *excluded = g_new0(bool, count + 1);
	g_autofree bool *ruled_out = g_new0(bool, count + 1);

	if (!apply_filter(catalog, filter, asked, excluded, err) ||
	    !domains_disable(catalog, filter->domains, filter->excluded_domains, ruled_out, err))
		return NULL;
	for (size_t i = 0; filter->forbidden && i < count; i++)
		ruled_out[i] |= filter->forbidden[i];
	/* The calls on a family's sockets go with it, as if the kernel lacked it. */
	if (memchr(ruled_out, true, count))
		disable_missing(catalog, ruled_out, excluded);

	g_autofree bool *disabled = g_memdup2(excluded, count + 1);
	g_autofree enum call_use *uses = g_new0(enum call_use, count + 1);
	if (missing)
		disable_missing(catalog, missing, disabled);
	for (size_t i = 0; i < count; i++) {
		disabled[i] |= catalog_syscall(catalog, i)->no_generate;
		if (asked[i] && !disabled[i]) {
			uses[i] = CALL_CHOSEN;
			chosen++;
		}
	}
	if (!chosen) {
		fail_nothing_left(catalog, asked, excluded, err);
		return NULL;
	}

	g_autoptr(GPtrArray) makers = resources_list_makers(catalog);
	g_autofree bool *seen = g_new0(bool, catalog_resource_count(catalog) + 1);
	for (size_t i = 0; i < count; i++) {
		if (uses[i] == CALL_CHOSEN)
			add_supports(makers, catalog_syscall(catalog, i), disabled, uses, seen);
	}
	return g_steal_pointer(&uses);
}

bool selection_check_described(const struct catalog *catalog, const bool *described, GError **err)
{
	const GPtrArray *set_aside = catalog_set_aside(catalog);

	return !set_aside->len || memchr(described, true, catalog_syscall_count(catalog)) ||
	       fail(err, FAILURE_CANNOT_RUN,
		    "every call of your descriptions, such as %s, was set aside since it cannot "
		    "run "
		    "here; describe the system calls that it stands for",
		    (const char *)set_aside->pdata[0]);
}

bool selection_excludes(const struct call_filter *filter, const struct syscall *syscall)
{
	for (const char *const *glob = filter->excluded; !is_empty(glob); glob++)
		if (matches(*glob, syscall))
			return true;
	return filter->forbidden && filter->forbidden[syscall->index];
}

bool selection_allows(const enum call_use *uses, const struct prog *prog)
{
	for (size_t i = 0; i < prog_length(prog); i++) {
		const struct syscall *syscall = prog_syscall(prog, i);

		if (uses[syscall->index] == CALL_UNUSED && !syscall->no_generate)
			return false;
	}
	return true;
}

size_t selection_remove_forbidden(const bool *forbidden, struct prog *prog)
{
	size_t length = prog->length;

	for (size_t i = length; i--;)
		if (forbidden[prog_syscall(prog, i)->index])
			prog_remove(prog, i);
	results_relink(prog);
	return length - prog->length;
}

char **selection_draw(const struct catalog *catalog, const enum call_use *uses, size_t count,
		      struct rng *rng)
{
	g_autoptr(GPtrArray) drawn = g_ptr_array_new();
	g_autoptr(GStrvBuilder) variants = g_strv_builder_new();

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const char *name = catalog_syscall(catalog, i)->call_name;

		if (uses[i] == CALL_CHOSEN &&
		    !g_ptr_array_find_with_equal_func(drawn, name, g_str_equal, NULL))
			g_ptr_array_add(drawn, (char *)name);
	}
	while (drawn->len > count)
		g_ptr_array_remove_index_fast(drawn, rng_below(rng, drawn->len));
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *syscall = catalog_syscall(catalog, i);

		if (uses[i] == CALL_CHOSEN &&
		    g_ptr_array_find_with_equal_func(drawn, syscall->call_name, g_str_equal, NULL))
			g_strv_builder_add(variants, syscall->name);
	}
	return g_strv_builder_end(variants);
}
