/* The kernel counts every committed change to nftables, and no packet. */
#include "base/failure.h"
#include "gate/state/state.h"
#include "trace/process/proc.h"

#include <arpa/inet.h>
#include <errno.h>
#include <libmnl/libmnl.h>
#include <linux/capability.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct mnl_socket MnlSocket;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MnlSocket, mnl_socket_close)

struct query {
	struct state_owner owner;
	int64_t generation;
	int error;
};

static int read_reply(const struct nlmsghdr *reply, void *data)
{
	struct nlattr *attribute;

	mnl_attr_for_each(attribute, reply, sizeof(struct nfgenmsg))
	{
		if (mnl_attr_get_type(attribute) == NFTA_GEN_ID)
			((struct query *)data)->generation = ntohl(mnl_attr_get_u32(attribute));
	}
	return MNL_CB_STOP;
}

static bool enter_network_of(struct state_owner owner)
{
	struct stat theirs, ours;

	errno = -MIN(owner.network, 0);
	return owner.pid == getpid() ||
	       (!errno && !fstat(owner.network, &theirs) && !stat("/proc/self/ns/net", &ours) &&
		(theirs.st_ino == ours.st_ino || !setns(owner.network, CLONE_NEWNET)));
}

/* On a thread of its own, which may leave the gate's network namespace. */
static void *ask(void *data)
{
	struct query *query = data;
	uint32_t buffer[2048] = { 0 };
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);
	g_autoptr(MnlSocket) socket = enter_network_of(query->owner)
					      ? mnl_socket_open2(NETLINK_NETFILTER, SOCK_CLOEXEC)
					      : NULL;
	ssize_t size;

	request->nlmsg_type = NFNL_SUBSYS_NFTABLES << 8 | NFT_MSG_GETGEN;
	request->nlmsg_flags = NLM_F_REQUEST;
	mnl_nlmsg_put_extra_header(request, sizeof(struct nfgenmsg));
	if (!socket || mnl_socket_sendto(socket, request, request->nlmsg_len) < 0 ||
	    (size = mnl_socket_recvfrom(socket, buffer, sizeof(buffer))) < 0 ||
	    mnl_cb_run(buffer, size, 0, 0, read_reply, query) < 0)
		query->error = errno;
	return NULL;
}

/* Root gets back every capability of its bounding set when it runs a program. */
static bool may_outrank_us(int owner)
{
	uint64_t admin = 1ULL << CAP_NET_ADMIN;
	uint64_t reach = proc_number(owner, "CapPrm", 16) |
			 (proc_number(owner, "Uid", 10) ? 0 : proc_number(owner, "CapBnd", 16));

	/* If we have it and were refused, it is good only in a user namespace; so is our child's.
	 */
	return reach & admin && (owner != getpid() || !(proc_number(owner, "CapEff", 16) & admin));
}

bool state_read_nftables(G_GNUC_UNUSED const char *subject, struct state_owner owner,
			 GHashTable *facts, GError **err)
{
	struct query query = { owner, -1, 0 };

	g_thread_join(g_thread_new("nftables", ask, &query));
	if (query.generation >= 0) {
		g_hash_table_insert(
			facts, g_strdup("the ruleset"),
			g_strdup_printf("generation=%" G_GINT64_FORMAT, query.generation));
		return true;
	}
	if (query.error == EPERM && proc_is_ours(NULL) && !may_outrank_us(owner.pid))
		return fail(
			err, STATE_UNPRIVILEGED,
			"neither the gate nor the command has the privilege to change nftables");
	return fail(err, FAILURE_CANNOT_RUN, "cannot read the generation of nftables: %s; %s",
		    g_strerror(query.error),
		    query.error == EPERM || query.error == EACCES
			    ? "run the gate with the command's privileges"
			    : "if this kernel has none, set unchanged_nftables: false");
}
