#include "prog/encode/replies.h"

#include "prog/core/arg.h"
#include "prog/core/walk.h"

struct search {
	uint32_t socket; /* the id of a result */
	bool found;
};

static bool look_for_use(const struct place *place, void *data)
{
	struct search *search = data;

	search->found |= place->arg->uses == search->socket;
	return true;
}

/* An earlier call may still be running, or may have given the socket a second descriptor. */
static bool acts_later(const struct call *call)
{
	const struct type *ret = call->syscall->ret;

	return call->async || (ret && resource_is_descriptor(ret->resource));
}

/* The second takes a socket only because syzkaller's does. */
static bool may_read(const struct syscall *syscall)
{
	return !syscall->netlink_send &&
	       !g_str_equal(syscall->call_name, "syz_genetlink_get_family_id");
}

bool replies_are_unread(const struct prog *prog, size_t index)
{
	struct search search = { .socket = prog->calls[index]->args->uses };

	for (size_t i = 0; i < prog->length && search.socket && !search.found; i++) {
		const struct call *call = prog->calls[i];

		if ((i > index || acts_later(call)) && may_read(call->syscall))
			walk_call(call, look_for_use, &search);
	}
	return search.socket && !search.found;
}
