/* nodes FOLDER OLD NEW: prints the ms of one round for each of 200 nodes that share a sync folder.
 */
#include "store/sync/exchange.h"

#include <stdio.h>
#include <stdlib.h>

#define NODES 200

static void send_some(struct exchange *node, long count)
{
	g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(g_free);

	while (count--)
		g_ptr_array_add(programs, g_strdup_printf("write(%#x, %#0200x)\n", g_random_int(),
							  g_random_int()));
	exchange_send(node, programs, 0, NULL);
}

/* Returns how many programs came. */
static size_t run_round(struct exchange *node)
{
	g_autoptr(GPtrArray) programs = exchange_receive(node, SIZE_MAX);

	g_ptr_array_unref(exchange_receive_crashes(node));
	exchange_remember(node, NULL);
	return programs->len;
}

int main(int argc, char **argv)
{
	struct exchange *nodes[NODES];

	if (argc != 4)
		return 2;
	long old = strtol(argv[2], NULL, 10), new = strtol(argv[3], NULL, 10);
	for (int i = 0; i < NODES; i++) {
		g_autofree char *campaign = g_strdup_printf("%s/node-%d", argv[1], i);

		if (!(nodes[i] = exchange_open(argv[1], campaign, NULL)))
			return 3;
		send_some(nodes[i], old);
	}
	for (int i = 0; i < NODES; i++)
		while (run_round(nodes[i]))
			continue;
	for (int i = 0; i < NODES; i++)
		send_some(nodes[i], new);

	int64_t started = g_get_monotonic_time();
	for (int i = 0; i < NODES; i++)
		if (run_round(nodes[i]) != (size_t) new *(NODES - 1))
			return 1;
	printf("%f\n", (double)(g_get_monotonic_time() - started) / NODES / 1000);
	return 0;
}
