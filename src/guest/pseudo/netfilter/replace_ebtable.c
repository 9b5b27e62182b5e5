#include "guest/pseudo/pseudo.h"

#include <net/if.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <linux/netfilter_bridge/ebtables.h>

#define EBTABLE_MAX_RULES_SIZE 2048

/*
 * replace_ebtable(socket, name, hooks, policy, rules, size, count) puts the same rules in each
 * chain of a table whose hook is in the mask @hooks, and empties the others. No description can
 * make this request, because it points into its own list of entries.
 */
long replace_ebtable(const long *args)
{
	char entries[NF_BR_NUMHOOKS * (sizeof(struct ebt_entries) + EBTABLE_MAX_RULES_SIZE)];
	struct ebt_replace table = { 0 };
	socklen_t table_size = sizeof(table);
	const size_t rules_size = args[5];
	size_t at = 0;

	if (rules_size > EBTABLE_MAX_RULES_SIZE) {
		errno = E2BIG;
		return -1;
	}
	if (pseudo_read_string(table.name, sizeof(table.name), args[1]) ||
	    getsockopt(args[0], IPPROTO_IP, EBT_SO_GET_INFO, &table, &table_size))
		return -1;
	table.nentries = 0;
	for (int hook = 0; hook < NF_BR_NUMHOOKS; hook++) {
		const bool has_rules = args[2] & 1 << hook;
		const struct ebt_entries chain = { .counter_offset = table.nentries,
						   .policy = args[3],
						   .nentries = has_rules ? args[6] : 0 };

		if (!(table.valid_hooks & 1 << hook))
			continue;
		table.hook_entry[hook] = memcpy(entries + at, &chain, sizeof(chain));
		at += sizeof(chain);
		if (has_rules && pseudo_read(entries + at, args[4], rules_size))
			return -1;
		at += has_rules ? rules_size : 0;
		table.nentries += chain.nentries;
	}
	table.entries = entries;
	table.entries_size = at;
	/* The kernel wants the entries counted in the size, though it follows the pointer. */
	return setsockopt(args[0], IPPROTO_IP, EBT_SO_SET_ENTRIES, &table, sizeof(table) + at);
}
