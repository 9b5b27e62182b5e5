#include "vm/capacity.h"

#include <sched.h>
#include <string.h>

#define CGROUPS "/sys/fs/cgroup"
#define QEMU_MIB 400 /* beside the guest's memory; most of it is translated code */

/* The rest of the line of @path that starts with @start, or NULL. */
static char *read_line(const char *path, const char *start)
{
	g_autofree char *text = NULL;
	g_auto(GStrv) lines =
		g_file_get_contents(path, &text, NULL, NULL) ? g_strsplit(text, "\n", -1) : NULL;

	for (char **line = lines; line && *line; line++)
		if (g_str_has_prefix(*line, start))
			return g_strdup(*line + strlen(start));
	return NULL;
}

/* The lowest in our control group and those above it. A limit is a number, or a ratio of two. */
static double lower_to_limit(double value, const char *name)
{
	g_autofree char *group = read_line("/proc/self/cgroup", "0::");

	for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
		*end = '\0';

		g_autofree char *path = g_build_filename(CGROUPS, group, name, NULL);
		g_autofree char *line = read_line(path, "");
		char *rest = NULL;
		double limit = line ? g_ascii_strtod(line, &rest) : 0;

		if (limit)
			value = MIN(value, limit / (g_ascii_strtod(rest, NULL) ?: 1));
	}
	return value;
}

unsigned capacity_by_processors(const struct guest_options *options)
{
	cpu_set_t set;
	unsigned count = sched_getaffinity(0, sizeof(set), &set) ? g_get_num_processors()
								 : (unsigned)CPU_COUNT(&set);

	return lower_to_limit(count, "cpu.max") / options->cpus;
}

unsigned capacity_by_memory(const struct guest_options *options)
{
	g_autofree char *kib = read_line("/proc/meminfo", "MemAvailable:");
	double bytes = lower_to_limit(kib ? g_ascii_strtod(kib, NULL) * 1024 : 0, "memory.max");

	return bytes / (1 << 20) / (options->memory_mib + QEMU_MIB);
}
