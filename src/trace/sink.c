#include "trace/sink.h"

#include "arch/arch.h"

void sink_want(struct sink *sink, const char *call, unsigned want)
{
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (!g_strcmp0(abi_name(slot), call))
			sink->wants[slot] |= want;
}

void sink_want_actions(struct sink *sink, unsigned actions)
{
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (actions & 1U << shape_find(abi_name(slot))->action)
			sink->wants[slot] |= WANT_EVENT;
}

unsigned sink_wants(const struct sink *sink, const char *call)
{
	for (int abi = 0; abi < ABI_COUNT; abi++)
		if (abi_find(abi, call) >= 0)
			return sink->wants[abi * ABI_NUMBERS + abi_find(abi, call)];
	for (unsigned slot = SLOT_CARRIED; slot < SLOT_FAR; slot++)
		if (g_str_equal(abi_name(slot), call))
			return sink->wants[slot];
	return sink->wants[SLOT_FAR];
}

bool sink_follows(const struct sink *sink, const struct event *event)
{
	const struct descriptor *to = &event->descriptor;

	return event->address.size || to->kind == DESCRIPTOR_UNKNOWN || to->family == AF_NETLINK ||
	       (address_family_is_ip(to->family) && to->type == SOCK_DGRAM) ||
	       (sink->followed &&
		g_hash_table_contains(sink->followed, GSIZE_TO_POINTER(to->inode)));
}
