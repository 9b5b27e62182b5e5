#include "cli/common/calls.h"

#include "prog/import/seeds.h"

#include <stdio.h>
#include <string.h>

static void add_call(const struct syscall *syscall, GTree *names)
{
	g_tree_insert(names, (char *)syscall->name, NULL);
}

static void add_ioctl(const struct syscall *syscall, GTree *names)
{
	if (!strcmp(syscall->call_name, "ioctl"))
		add_call(syscall, names);
}

static void add_groups(const struct syscall *syscall, GTree *names)
{
	for (const char *const *group = syscall->groups; *group; group++)
		g_tree_insert(names, (char *)*group, NULL);
}

static const char *const topics[] = { "calls", "ioctls", "groups", "workloads", NULL };
static void (*const adders[])(const struct syscall *, GTree *) = { add_call, add_ioctl,
								   add_groups };

static void list_workloads(const struct catalog *catalog, const enum call_use *uses)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_unref(seeds_workloads(catalog, uses, names));
	for (size_t i = 0; i < names->len; i++)
		puts(names->pdata[i]);
}

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Calls) calls = { 0 };
	struct guest_options options = guest_options_default();
	const struct flag flags[] = { FILTER_FLAGS(calls), CATALOG_FLAGS(calls, options), { 0 } };
	const char *operand;
	int topic;

	if (!flags_parse(command, flags, argc, argv, &operand, 1, 1, err) ||
	    (topic = flags_choose(topics, operand, err)) < 0 ||
	    !calls_load(&calls, options.arch, err))
		return EXIT_CLEAN;
	/* With no filter, calls that only a given program can make are listed too. */
	bool filtered = calls.chosen || calls.excluded || calls.groups || calls.domains ||
			calls.excluded_domains || calls.policy_path;
	g_autofree enum call_use *uses =
		filtered ? selection_make(calls.catalog, &calls.filter, NULL, err) : NULL;
	if (filtered && !uses)
		return EXIT_USAGE;
	if (g_str_equal(topics[topic], "workloads")) {
		list_workloads(calls.catalog, uses);
		return EXIT_CLEAN;
	}

	g_autoptr(GTree) names = g_tree_new((GCompareFunc)strcmp);
	for (size_t i = 0; i < catalog_syscall_count(calls.catalog); i++)
		if (!uses || uses[i] == CALL_CHOSEN)
			adders[topic](catalog_syscall(calls.catalog, i), names);
	for (GTreeNode *node = g_tree_node_first(names); node; node = g_tree_node_next(node))
		puts(g_tree_node_key(node));
	return EXIT_CLEAN;
}

const struct command command_list = {
	"list",
	"calls|ioctls|groups|workloads [options]",
	"list what the catalog holds, one name a line",
	"  trapline list calls -g tcp\n"
	"  trapline list ioctls --catalog my.txt\n",
	run,
};
