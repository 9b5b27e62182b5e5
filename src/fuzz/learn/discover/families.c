#include "fuzz/learn/discover/families.h"

#include "fuzz/learn/discover/policy.h"
#include "prog/core/arg.h"

#include <linux/genetlink.h>
#include <sys/socket.h>

#define READS 8
#define READ_SIZE 16384
#define LARGEST_HEADER 64

static struct prog *open_socket(const struct session *session)
{
	struct prog *prog = prog_new();
	struct call *call = program_add_probe(session, prog, "socket", NULL, 0);

	arg_set_number(&call->args[0], AF_NETLINK);
	arg_set_number(&call->args[1], SOCK_RAW | SOCK_NONBLOCK);
	arg_set_number(&call->args[2], NETLINK_GENERIC);
	return prog;
}

/* With @about, the request has that family's id as an attribute. */
static void add_request(const struct session *session, struct prog *prog, const struct family *to,
			uint8_t command, uint16_t flags, const struct family *about)
{
	_Alignas(struct nlmsghdr) char buffer[2 * LARGEST_HEADER];
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);
	struct genlmsghdr *header = mnl_nlmsg_put_extra_header(
		message, sizeof(*header) + MIN(to->header_size, LARGEST_HEADER));

	message->nlmsg_type = to->id;
	message->nlmsg_flags = NLM_F_REQUEST | flags;
	*header = (struct genlmsghdr){ .cmd = command, .version = to->version };
	if (about)
		mnl_attr_put_u16(message, CTRL_ATTR_FAMILY_ID, about->id);
	program_add_probe(session, prog, "write", message, message->nlmsg_len);
}

/* The messages with which the controller answers a dump. */
static GByteArray *dump(struct session *session, uint8_t command, const struct family *about)
{
	struct prog *prog = open_socket(session);
	GByteArray *messages = g_byte_array_new();

	add_request(session, prog, &(struct family){ .id = GENL_ID_CTRL }, command, NLM_F_DUMP,
		    about);
	for (int i = 0; i < READS; i++)
		program_add_probe(session, prog, "read", NULL, READ_SIZE);

	g_autoptr(Job) job = trial_new(prog);
	job_observe(job, program_last_call(prog)->args[1].value + READ_SIZE, NULL);
	trial_run(session, job);

	const GByteArray *memory = job->observation->bytes;
	for (size_t i = prog->length - READS; memory && i < prog->length; i++) {
		const uint64_t offset = prog->calls[i]->args[1].value;
		const int64_t size = job->results[i].value;

		if (size > 0 && size <= READ_SIZE && offset + size <= memory->len)
			g_byte_array_append(messages, memory->data + offset, size);
	}
	return messages;
}

/* A request with no attributes is soon refused, but by the family's own code. */
static bool is_drivers(struct session *session, const struct family *family)
{
	g_autoptr(GPtrArray) jobs = trials_new();
	bool ran = false;

	for (unsigned command = 0; command < FAMILY_MAX_COMMANDS; command++) {
		if (!family->flags[command])
			continue;

		struct prog *prog = open_socket(session);
		add_request(session, prog, family, command,
			    family->flags[command] & GENL_CMD_CAP_DO ? 0 : NLM_F_DUMP, NULL);
		g_ptr_array_add(jobs, trial_new(prog));
	}
	trials_run(session, jobs);
	for (size_t i = 0; i < jobs->len; i++)
		ran |= driver_code_ran(session->code, jobs->pdata[i], 1);
	return ran;
}

void families_discover(struct session *session)
{
	g_autoptr(GByteArray) families = dump(session, CTRL_CMD_GETFAMILY, NULL);

	for (const struct nlmsghdr *message = NULL;
	     (message = policy_next_message(families, message));) {
		struct family family;

		if (!policy_read_family(message, &family) || !is_drivers(session, &family))
			continue;

		g_autoptr(GByteArray) policies = dump(session, CTRL_CMD_GETPOLICY, &family);
		policy_describe(session->model, &family, policies);
		session->model->file_calls |= FILE_READ;
	}
}
