/* Which of a guest's files a glob draws on. */
#include "prog/select/paths.h"

#include "sample.h"

static const char listing[] = "/dev/null\n/dev/net/\n/dev/net/tun\n/dev/watchdog\n/dev/mem\n"
			      "/dev/ttyS0\n"
			      "/proc/stat\n/proc/sysrq-trigger\n/proc/sys/\n/proc/sys/fs/nr_open\n";

static const struct glob_case {
	const char *name, *glob, *matches;
	bool are_victims;
} cases[] = {
	{ "one-folder", "/dev/*", .matches = "/dev/null" },
	{ "across-folders", "/dev/**", .matches = "/dev/net/tun /dev/null" },
	{ "folders", "/dev/**/:/proc/**/", .matches = "/dev/net/ /proc/sys/" },
	{ "taken-away", "/proc/**:-/proc/sys/**", .matches = "/proc/stat" },
	{ "no-victims", "victims", .matches = "" },
	{ "victims", "victims", "/dev/net/tun /dev/null /proc/stat /proc/sys/fs/nr_open", true },
};

static int by_name(const void *a, const void *b)
{
	return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

static void test_glob(const void *data)
{
	const struct glob_case *row = data;
	g_autoptr(Paths) paths = paths_new(listing, row->are_victims);
	const GPtrArray *found = paths_matching(paths, row->glob);
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();

	g_ptr_array_extend(sorted, (GPtrArray *)found, NULL, NULL);
	g_ptr_array_sort(sorted, by_name);
	g_ptr_array_add(sorted, NULL);

	g_autofree char *joined = g_strjoinv(" ", (char **)sorted->pdata);
	g_assert_cmpstr(joined, ==, row->matches);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	SAMPLE_ADD_CASES("/paths", cases, test_glob);
	return g_test_run();
}
