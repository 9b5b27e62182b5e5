#include "trace/reader/net_tables.h"

#include "trace/process/proc.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <sys/xattr.h>

#define UNIX_CONNECTED 3

struct table {
	const char *file;
	unsigned inode_column; /* from 0 */
	void (*read)(char **columns, struct descriptor *socket);
};

static uint32_t hex(const char *text)
{
	return strtoul(text, NULL, 16);
}

/* As 0100007F:1F90: the address in words of the machine's byte order, and the port. */
static struct address read_ip_address(int family, const char *text)
{
	uint32_t words[4] = { 0 };
	size_t digits = strcspn(text, ":");

	for (size_t i = 0; i < MIN(digits / 8, G_N_ELEMENTS(words)); i++) {
		g_autofree char *word = g_strndup(text + 8 * i, 8);

		words[i] = hex(word);
	}
	return address_of_ip(family, words, htons(text[digits] ? hex(text + digits + 1) : 0));
}

static void read_ip(char **columns, struct descriptor *socket)
{
	socket->local = read_ip_address(socket->family, columns[1]);
	if (!g_str_has_suffix(columns[2], ":0000"))
		socket->peer = read_ip_address(socket->family, columns[2]);
}

/* The kernel writes each NUL of an abstract name as @. The table does not name the peer. */
static void read_unix(char **columns, struct descriptor *socket)
{
	g_autofree char *name = g_strjoinv(" ", columns + 7);
	struct sockaddr_un local = { .sun_family = AF_UNIX };
	size_t length = MIN(strlen(name), sizeof(local.sun_path));
	bool is_path = length && *name != '@';

	memcpy(local.sun_path, *name == '@' ? g_strdelimit(name, "@", '\0') : name, length);
	socket->type = hex(columns[4]);
	socket->local =
		address_of(&local, MIN(sizeof(sa_family_t) + length + is_path, sizeof(local)));
	if (hex(columns[5]) == UNIX_CONNECTED && !socket->peer.size)
		socket->peer = address_of(&local, sizeof(sa_family_t));
}

static void read_netlink(char **columns, struct descriptor *socket)
{
	socket->protocol = strtol(columns[1], NULL, 10);
}

/* By the name that the kernel gives the protocol. */
static const struct kind {
	const char *name;
	int family, type, protocol;
	bool is_vague; /* the type or the protocol is in the table */
	struct table table;
} kinds[] = {
	{ "TCP", AF_INET, SOCK_STREAM, IPPROTO_TCP, false, { "net/tcp", 9, read_ip } },
	{ "TCPv6", AF_INET6, SOCK_STREAM, IPPROTO_TCP, false, { "net/tcp6", 9, read_ip } },
	{ "UDP", AF_INET, SOCK_DGRAM, IPPROTO_UDP, false, { "net/udp", 9, read_ip } },
	{ "UDPv6", AF_INET6, SOCK_DGRAM, IPPROTO_UDP, false, { "net/udp6", 9, read_ip } },
	{ "PING", AF_INET, SOCK_DGRAM, IPPROTO_ICMP, false, { "net/icmp", 9, read_ip } },
	{ "PINGv6", AF_INET6, SOCK_DGRAM, IPPROTO_ICMPV6, false, { "net/icmp6", 9, read_ip } },
	{ "UNIX-STREAM", AF_UNIX, SOCK_STREAM, 0, false, { "net/unix", 6, read_unix } },
	{ "UNIX", AF_UNIX, SOCK_DGRAM, 0, true, { "net/unix", 6, read_unix } },
	{ "NETLINK", AF_NETLINK, SOCK_RAW, 0, true, { "net/netlink", 9, read_netlink } },
};

static char **split_columns(const char *line)
{
	g_auto(GStrv) parts = g_strsplit(line, " ", -1);
	g_autoptr(GStrvBuilder) columns = g_strv_builder_new();

	for (char **part = parts; *part; part++)
		if (**part)
			g_strv_builder_add(columns, *part);
	return g_strv_builder_end(columns);
}

static bool read_table(int tid, const struct table *table, struct descriptor *socket)
{
	g_autofree char *text = proc_text(tid, table->file);
	g_autofree char *inode = g_strdup_printf("%" G_GUINT64_FORMAT, socket->inode);
	g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) columns = strstr(*line, inode) ? split_columns(*line) : NULL;

		if (columns && g_strv_length(columns) > table->inode_column &&
		    !strcmp(columns[table->inode_column], inode)) {
			table->read(columns, socket);
			return true;
		}
	}
	return false;
}

bool net_tables_identify(int tid, const char *link, struct descriptor *socket)
{
	char name[32] = "";

	getxattr(link, "system.sockprotoname", name, sizeof(name) - 1);
	for (const struct kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
		if (strcmp(kind->name, name) != 0)
			continue;
		socket->family = kind->family;
		socket->type = kind->type;
		socket->protocol = kind->protocol;
		return !kind->is_vague || read_table(tid, &kind->table, socket);
	}
	return false;
}

bool net_tables_look_up(int tid, struct descriptor *socket)
{
	for (const struct kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
		if (kind->family == socket->family &&
		    (!kind->protocol || kind->protocol == socket->protocol))
			return read_table(tid, &kind->table, socket);
	return false;
}
