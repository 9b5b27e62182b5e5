/* The options that say which calls exist and which are used. */
#pragma once
#include "cli/common/flags.h"
#include "prog/select/selection.h"
#include "vm/options/table.h"

/* Starts as all zeros. */
struct calls {
	char **paths;
	bool no_builtin;
	bool may_be_empty; /* since a description is yet to be learned */
	char **chosen, **excluded, **groups, **domains, **excluded_domains;
	const char *policy_path;
	struct catalog_source learned; /* one more description, if it has a text; borrowed */

	struct catalog *catalog; /* this and the rest are set by calls_load() */
	struct call_filter filter;
	bool *forbidden;
};
typedef struct calls Calls;

/* clang-format off */
#define CATALOG_FLAGS(calls, options) \
	{ "catalog", 0, "FILE|DIR", "more descriptions, in syzlang", flag_paths, \
	  .place = &(calls).paths }, \
	{ "no-builtin-catalog", 0, NULL, "use only those", flag_switch, \
	  .place = &(calls).no_builtin }, \
	guest_option_flag(&(options), "arch")

#define FILTER_FLAGS(calls) \
	{ "call", 'c', "GLOB", "only these calls; a bare name takes all its variants", flag_list, \
	  .place = &(calls).chosen }, \
	{ "group", 'g', "NAME", "only this group's calls, and those of -c", flag_list, \
	  .place = &(calls).groups }, \
	{ "exclude", 'x', "GLOB", "never these calls", flag_list, .place = &(calls).excluded }, \
	{ "domain", 'P', "NAME", "only sockets of this family, such as inet6", flag_list, \
	  .place = &(calls).domains }, \
	{ "exclude-domain", 'E', "NAME", "no sockets of this family", flag_list, \
	  .place = &(calls).excluded_domains }, \
	{ "policy", 0, "FILE", "only the calls that this gate policy allows", flag_text, \
	  .place = &(calls).policy_path }
/* clang-format on */

/* It may be called again, and the caller must then free the earlier catalog. */
bool calls_load(struct calls *calls, enum arch arch, GError **err);

/* Narrows the filter to @count of its system calls, drawn by @seed, and says which. */
bool calls_draw(struct calls *calls, unsigned count, uint64_t seed, GError **err);

/*
 * By index, the calls that the user asked for one by one or in groups, or that @programs have. They
 * must work from the start. The caller frees the array.
 */
bool *calls_asked_for(const struct calls *calls, const enum call_use *uses,
		      const GPtrArray *programs);

void calls_clear(struct calls *calls);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Calls, calls_clear)
