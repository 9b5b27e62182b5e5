#include "gate/load/sockets.h"

#include "trace/process/proc.h"

#include <sys/stat.h>

/* A line of such a table: the local port, a peer of zeros, the state, five fields, the inode. */
#define IP_LINE(state) "^ *\\d+: \\w+:(?<port>\\w+) 0+:0+ " state "(?: +\\S+){5} +(?<inode>\\d+)"
/* Its flags say that it accepts, or its type is SOCK_DGRAM; and it has a name. */
#define UNIX_LINE "^\\w+: \\w+ \\w+ (?:00010000 \\w+|\\w+ 0002) \\w+ +(?<inode>\\d+) \\S"

static const struct table {
	const char *name, *listener;
} tables[] = {
	{ "tcp", IP_LINE("0A") },  { "tcp6", IP_LINE("0A") }, { "udp", IP_LINE("07") },
	{ "udp6", IP_LINE("07") }, { "unix", UNIX_LINE },
};

static void add_field(GHashTable *set, const GMatchInfo *match, const char *name, unsigned base)
{
	g_autofree char *text = g_match_info_fetch_named(match, name);

	if (text)
		g_hash_table_add(set, GSIZE_TO_POINTER(g_ascii_strtoull(text, NULL, base)));
}

static void read_table(int pid, const struct table *table, GHashTable *inodes, GHashTable *ports)
{
	g_autofree char *name = g_strconcat("net/", table->name, NULL),
			*text = proc_text(pid, name);
	g_autoptr(GRegex) line =
		g_regex_new(table->listener, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!text)
		return;
	for (g_regex_match(line, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		add_field(inodes, match, "inode", 10);
		add_field(ports, match, "port", 16);
	}
}

static bool holds_any(int pid, GHashTable *inodes)
{
	g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
	g_autoptr(GArray) fds = proc_ids(folder);

	for (unsigned i = 0; i < fds->len; i++) {
		g_autofree char *path = proc_descriptor_link(pid, g_array_index(fds, int, i));
		struct stat file;

		if (!stat(path, &file) && S_ISSOCK(file.st_mode) &&
		    g_hash_table_contains(inodes, GSIZE_TO_POINTER(file.st_ino)))
			return true;
	}
	return false;
}

bool sockets_find_listeners(const GArray *pids, GHashTable *ports)
{
	g_autoptr(GHashTable) inodes = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) networks = g_hash_table_new(NULL, NULL);
	bool held = false;

	for (unsigned i = 0; i < pids->len; i++) {
		int pid = g_array_index(pids, int, i);
		uint32_t network = proc_namespace(pid, NAMESPACE_NET);

		if (!network)
			continue;
		if (g_hash_table_add(networks, GUINT_TO_POINTER(network)))
			for (size_t k = 0; k < G_N_ELEMENTS(tables); k++)
				read_table(pid, &tables[k], inodes, ports);
		held = held || holds_any(pid, inodes);
	}
	return held;
}

static uint64_t read_counter(const char *path, const char *pattern)
{
	g_autofree char *text = NULL;
	g_auto(GStrv) parts = g_file_get_contents(path, &text, NULL, NULL)
				      ? g_regex_split_simple(pattern, text, G_REGEX_MULTILINE, 0)
				      : NULL;

	return parts && parts[0] && parts[1] ? g_ascii_strtoull(parts[1], NULL, 10) : 0;
}

/* ActiveOpens, OutDatagrams, and the same for IPv6, whose TCP is counted with the rest. */
uint64_t sockets_count_traffic(void)
{
	return read_counter("/proc/net/snmp", "^Tcp:(?: -?\\d+){4} (\\d+)") +
	       read_counter("/proc/net/snmp", "^Udp:(?: \\d+){3} (\\d+)") +
	       read_counter("/proc/net/snmp6", "^Udp6OutDatagrams\\s+(\\d+)");
}

/* PassiveOpens. */
uint64_t sockets_count_incoming(void)
{
	return read_counter("/proc/net/snmp", "^Tcp:(?: -?\\d+){5} (\\d+)");
}

bool sockets_are_named(char *const *words)
{
	g_autofree char *line = g_strjoinv(" ", (char **)words);
	g_auto(GStrv) parts = g_strsplit_set(line, " \t\n\"'=:,;|&()<>", -1);
	struct stat file;

	for (char **part = parts; *part; part++)
		if (!stat(*part, &file) && S_ISSOCK(file.st_mode))
			return true;
	return false;
}
