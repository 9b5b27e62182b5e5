#include "trace/strace/parse/annotation.h"

#include "trace/strace/parse/address.h"
#include "trace/strace/parse/value.h"

#include <linux/sched.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_ANNOTATION 128 /* two addresses of IPv6 fit */

static const struct annotation {
	const char *start;
	enum descriptor_kind kind;
	int family, type, protocol;
} annotations[] = {
	{ "/dev/shm/", .kind = DESCRIPTOR_FILE },
	{ "/dev/mqueue/", .kind = DESCRIPTOR_FILE },
	{ "/dev/", .kind = DESCRIPTOR_DEVICE },
	{ "/", .kind = DESCRIPTOR_FILE },
	{ "pipe:[", .kind = DESCRIPTOR_PIPE },
	{ "socket:[", .kind = DESCRIPTOR_SOCKET },
	{ "anon_inode:[pidfd]", .kind = DESCRIPTOR_PROCESS },
	{ "pidfd:[", .kind = DESCRIPTOR_PROCESS },
	{ "TCP:[", .kind = DESCRIPTOR_SOCKET, AF_INET, SOCK_STREAM, IPPROTO_TCP },
	{ "TCPv6:[", .kind = DESCRIPTOR_SOCKET, AF_INET6, SOCK_STREAM, IPPROTO_TCP },
	{ "UDP:[", .kind = DESCRIPTOR_SOCKET, AF_INET, SOCK_DGRAM, IPPROTO_UDP },
	{ "UDPv6:[", .kind = DESCRIPTOR_SOCKET, AF_INET6, SOCK_DGRAM, IPPROTO_UDP },
	{ "UNIX-STREAM:[", .kind = DESCRIPTOR_SOCKET, AF_UNIX, SOCK_STREAM },
	{ "UNIX:[", .kind = DESCRIPTOR_SOCKET, AF_UNIX },
};

static const struct {
	const char *start;
	uint32_t flag;
} namespaces[] = {
	{ "mnt:[", CLONE_NEWNS },        { "net:[", CLONE_NEWNET },   { "uts:[", CLONE_NEWUTS },
	{ "ipc:[", CLONE_NEWIPC },       { "user:[", CLONE_NEWUSER }, { "pid:[", CLONE_NEWPID },
	{ "cgroup:[", CLONE_NEWCGROUP }, { "time:[", CLONE_NEWTIME },
};

static bool copy_annotation(struct span text, char annotation[LONGEST_ANNOTATION])
{
	const char *open = memchr(text.start, '<', text.end - text.start);

	if (open)
		strace_unescape((struct span){ open + 1, text.end }, annotation,
				LONGEST_ANNOTATION);
	return open;
}

/* What stands in its square brackets: an inode, or with -yy perhaps one or two addresses. */
static void read_details(const char *details, struct descriptor *descriptor)
{
	char *end;
	uint64_t inode = strtoull(details, &end, 10);
	const char *arrow = strstr(details, "->");

	if (*end && strchr("]-,", *end))
		descriptor->inode = inode;
	else if (strace_read_endpoint(details, &descriptor->local) && arrow)
		strace_read_endpoint(arrow + 2, &descriptor->peer);
}

/* "NETLINK:[ROUTE:77]". Until the socket is bound, strace has only its inode. */
static void read_netlink(const char *details, struct descriptor *descriptor)
{
	g_autofree char *name =
		g_strdup_printf("NETLINK_%.*s", (int)strcspn(details, ":"), details);
	uint64_t protocol;

	if (strace_read_number(name, &protocol))
		*descriptor = (struct descriptor){ .kind = DESCRIPTOR_SOCKET,
						   .family = AF_NETLINK,
						   .type = SOCK_RAW,
						   .protocol = protocol };
}

void strace_read_annotation(struct span text, struct descriptor *descriptor)
{
	char annotation[LONGEST_ANNOTATION];
	const struct annotation *row = annotations;

	*descriptor = (struct descriptor){ .kind = DESCRIPTOR_UNKNOWN };
	if (!copy_annotation(text, annotation))
		return;
	while (row < annotations + G_N_ELEMENTS(annotations) &&
	       (*row->start != *annotation || !g_str_has_prefix(annotation, row->start)))
		row++;
	if (row < annotations + G_N_ELEMENTS(annotations))
		*descriptor = (struct descriptor){ .kind = row->kind,
						   .family = row->family,
						   .type = row->type,
						   .protocol = row->protocol };
	else /* -yy names any other socket by its protocol, in capitals */
		descriptor->kind =
			g_ascii_isupper(*annotation) ? DESCRIPTOR_SOCKET : DESCRIPTOR_OTHER;

	const char *details = *annotation == '/' ? NULL : strchr(annotation, '[');
	if (details)
		read_details(details + 1, descriptor);
	if (details && g_str_has_prefix(annotation, "NETLINK:["))
		read_netlink(details + 1, descriptor);
	if (!details && g_str_has_prefix(annotation, "pid:"))
		*descriptor = (struct descriptor){ .kind = DESCRIPTOR_PROCESS,
						   .pid = MAX(strace_read_id(annotation + 4), 0) };
	/* -yy adds a device's numbers in brackets of their own. */
	if (*annotation == '/' && text.end - text.start > 2 && !strncmp(text.end - 2, ">>", 2))
		descriptor->kind = DESCRIPTOR_DEVICE;
}

uint32_t strace_annotated_namespace(struct span text)
{
	char annotation[LONGEST_ANNOTATION];

	if (copy_annotation(text, annotation))
		for (size_t i = 0; i < G_N_ELEMENTS(namespaces); i++)
			if (g_str_has_prefix(annotation, namespaces[i].start))
				return namespaces[i].flag;
	return 0;
}
