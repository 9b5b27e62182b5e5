/* policies/effects.yaml and the constants that it names, held against the kernel's headers. */
#include "arch/arch.h"
#include "base/rng.h"
#include "gate/changes/netlink.h"

#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <string.h>

static char *preprocess(const char *options)
{
	g_autofree char *command = g_strdup_printf("cc -E -dM %s -x c /dev/null", options);
	char *text = NULL;

	g_assert_true(g_spawn_command_line_sync(command, &text, NULL, NULL, NULL));
	return text;
}

/* A call that the headers have and calls.inc lacks has no name, and so is inconclusive. */
static void test_kernels_calls(const void *header)
{
	g_autofree char *options = g_strconcat("-include ", header, NULL),
			*text = preprocess(options);
	g_auto(GStrv) parts = g_strsplit(text, "#define __NR_", -1);

	g_assert_cmpuint(g_strv_length(parts), >, 300);
	for (char **name = parts + 1; *name; name++) {
		*strchr(*name, ' ') = '\0';
		if (abi_knows(*name))
			g_assert_cmpstr(effects_possible(*name) ? *name : "no row", ==, *name);
	}
}

static void test_our_calls(void)
{
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		const char *call = abi_name(slot);
		uint64_t effects = effects_possible(call);

		g_assert_cmpstr(effects ? call : NULL, ==, call);
		/* One that changes a file by name must be an event, and only such a one. */
		if (shape_find(call)->action >= ACTION_OPEN && !g_str_equal(call, "bind"))
			g_assert_cmphex(effects, ==, EFFECT_BIT(EFFECT_FILES));
		if (effects == EFFECT_BIT(EFFECT_FILES) && !g_str_equal(call, "io_submit"))
			g_assert_true(shape_find(call)->action || shape_find(call)->descriptor);
	}
}

static void test_rows_name_calls(void)
{
	const struct node *rows = effects_section("calls");

	for (unsigned i = 0; i < node_length(rows); i++) {
		const struct node *calls = node_get(node_item(rows, i), "calls");

		for (unsigned j = 0; j < node_length(calls); j++) {
			const char *call = node_item(calls, j)->text;

			if (!g_str_has_prefix(call, "netlink "))
				g_assert_cmpstr(abi_knows(call) ? call : "no such call", ==, call);
		}
	}
}

/* The compiler checks each one that this machine's headers define. */
static void test_constants(const void *headers)
{
	g_auto(GStrv) names = g_strsplit(headers, " ", -1);
	g_autoptr(GString) source = g_string_new("#include <stddef.h>\n#include <linux/ioctl.h>\n");
	g_autofree char *path = NULL, *complaints = NULL;
	int status;

	for (char **name = names; *name; name++)
		g_string_append_printf(source, "#include <%s>\n", *name);
	for (size_t i = 0; i < abi_constant_count; i++) {
		const struct abi_constant *constant = &abi_constants[i];

		g_assert_true(abi_constant(constant->name) == constant);
		g_string_append_printf(
			source, "#ifdef %s\n_Static_assert((unsigned)(%s) == %uU, \"\");\n#endif\n",
			constant->name, constant->name, (unsigned)constant->value);
	}
	close(g_file_open_tmp("constants-XXXXXX.c", &path, NULL));
	g_assert_true(g_file_set_contents(path, source->str, -1, NULL));
	g_assert_true(g_spawn_sync(
		NULL, (char *[]){ "cc", "-fsyntax-only", "-fmax-errors=3", path, NULL }, NULL,
		G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &complaints, &status, NULL));
	unlink(path);
	g_assert_cmpstr(complaints, ==, "");
	g_assert_cmpint(status, ==, 0);
}

static const struct effect_case {
	const char *text;
	struct operation operation;
	enum effect_kind effect;
} cases[] = {
	{ "ioctl TCGETS", { "ioctl", { 0, 0x5401 }, 0 }, EFFECT_NONE },
	{ "ioctl TIOCSTI", { "ioctl", { 0, 0x5412 }, 0 }, EFFECT_MACHINE },
	{ "ioctl SIOCSIFMTU", { "ioctl", { 0, 0x8922 }, 0 }, EFFECT_NETWORK },
	{ "ioctl BLKROSET", { "ioctl", { 0, 0x125d }, 0 }, EFFECT_MACHINE },
	{ "ioctl SIOCDEVPRIVATE", { "ioctl", { 0, 0x89f0 }, 0 }, EFFECT_UNKNOWN },
	{ "ioctl FIBMAP", { "ioctl", { 0, 1 }, 0 }, EFFECT_UNKNOWN },
	{ "ioctl TCSBRK", { "ioctl", { 0, 0x5409, 0 }, 0 }, EFFECT_TERMINAL },
	{ "ioctl 0xae01", { "ioctl", { 0, 0xae01 }, 0 }, EFFECT_UNKNOWN },
	{ "ioctl", { "ioctl", { 0, 0x5401 }, 2 }, EFFECT_UNKNOWN },
	{ "ioctl SIOCETHTOOL",
	  { "ioctl", { 0, 0x8946, [EVENT_ARGUMENTS] = 2 }, 0 },
	  EFFECT_NETWORK },
	{ "prctl PR_SET_NAME", { "prctl", { 15 }, 0 }, EFFECT_NONE },
	{ "prctl 0x3e8", { "prctl", { 1000 }, 0 }, EFFECT_UNKNOWN },
	{ "setsockopt SOL_IPV6 IP6T_SO_SET_REPLACE",
	  { "setsockopt", { 0, 41, 64 }, 0 },
	  EFFECT_NETWORK },
	{ "setsockopt SOL_IP 0x3e8", { "setsockopt", { 0, 0, 1000 }, 0 }, EFFECT_UNKNOWN },
	{ "netlink route RTM_GETLINK", { "netlink route", { RTM_GETLINK }, 0 }, EFFECT_NONE },
	{ "netlink netfilter", { "netlink netfilter", { 0xa15 }, 0 }, EFFECT_NETWORK },
	{ "mount", { "mount", { 0, 0, 0, 0xc0ed0000 }, 0 }, EFFECT_MOUNT },
};

static void test_effect(const void *data)
{
	const struct effect_case *c = data;
	g_autofree char *text = operation_text(&c->operation);

	g_assert_cmpint(effect_of(&c->operation)->kind, ==, c->effect);
	g_assert_cmpstr(text, ==, c->text);
}

/* Whatever the payloads hold, a batch is forbidden just if one of its messages is. */
static void test_netlink_batches(void)
{
	g_autoptr(Policy) policy = policy_new();
	struct sink sink = { 0 };
	struct scope scope = { policy, .owned = owned_new(0, &sink) };
	struct rng rng = { 1 };

	for (int round = 0; round < 5000; round++) {
		g_autoptr(Event) event = event_new("write", shape_find("write"));
		GByteArray *bytes = g_byte_array_new();
		bool changes = false, own = rng_one_in(&rng, 2);

		for (unsigned left = rng_below(&rng, 4); left; left--) {
			struct nlmsghdr header = { NLMSG_HDRLEN + rng_below(&rng, 80),
						   .nlmsg_type = rng_one_in(&rng, 3)
									 ? RTM_NEWLINK
									 : RTM_GETLINK };

			changes |= header.nlmsg_type == RTM_NEWLINK;
			g_byte_array_append(bytes, (void *)&header, sizeof(header));
			for (unsigned i = NLMSG_HDRLEN; i < NLMSG_ALIGN(header.nlmsg_len); i++)
				g_byte_array_append(
					bytes, &(uint8_t){ i % 2 ? 0 : rng_below(&rng, 32) }, 1);
		}
		event->data = g_byte_array_free_to_bytes(bytes);
		event->namespaces[NAMESPACE_NET] = round && own ? 2 : 1;
		owned_learn(scope.owned, event);
		g_assert_cmpint(netlink_judge(&(struct judgement){ &scope, .event = event }, NULL),
				==, changes && event->namespaces[NAMESPACE_NET] == 1);
	}
	owned_free(scope.owned);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/effects/calls/x86-64", "asm/unistd_64.h", test_kernels_calls);
	g_test_add_data_func("/effects/calls/i386", "asm/unistd_32.h", test_kernels_calls);
	g_test_add_data_func("/effects/calls/x32", "asm/unistd_x32.h", test_kernels_calls);
	g_test_add_func("/effects/calls/ours", test_our_calls);
	g_test_add_func("/effects/rows-name-calls", test_rows_name_calls);
	g_test_add_data_func(
		"/effects/constants/sockets",
		"sys/socket.h linux/in.h linux/in6.h linux/netlink.h linux/rtnetlink.h "
		"linux/sockios.h linux/ethtool.h linux/wireless.h linux/if_tun.h linux/filter.h",
		test_constants);
	g_test_add_data_func(
		"/effects/constants/others",
		"asm/fcntl.h asm/termbits.h asm/ioctls.h linux/serial.h linux/fs.h linux/fiemap.h "
		"linux/loop.h linux/prctl.h linux/sched.h linux/mman.h linux/keyctl.h "
		"linux/ipc.h linux/rtc.h linux/dm-ioctl.h",
		test_constants);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *name = g_strconcat("/effects/rows/", cases[i].text, NULL);

		g_test_add_data_func(name, &cases[i], test_effect);
	}
	g_test_add_func("/effects/netlink-batches", test_netlink_batches);
	return g_test_run();
}
