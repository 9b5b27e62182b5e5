/* The data that the gate goes by: call numbers, shapes, families, and filters made from them. */
#include "abi/calls.h"
#include "base/rng.h"
#include "gate/policy/builtin.h"
#include "gate/policy/callset.h"
#include "trace/filter.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <string.h>

static const struct header_case {
	const char *name, *header;
	enum abi abi;
} headers[] = {
	{ "/tables/numbers/x86-64", "asm/unistd_64.h", ABI_X86_64 },
	{ "/tables/numbers/i386", "asm/unistd_32.h", ABI_I386 },
	{ "/tables/numbers/x32", "asm/unistd_x32.h", ABI_X32 },
};

static void test_numbers(const void *data)
{
	const struct header_case *c = data;
	g_autofree char *command =
		g_strdup_printf("cc -E -dM -include %s -x c /dev/null", c->header);
	g_autoptr(GRegex) define = g_regex_new("__NR_(\\w+) (?:\\(\\w+ \\+ )?(\\d+)", 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *text = NULL;
	unsigned checked = 0;

	g_assert_true(g_spawn_command_line_sync(command, &text, NULL, NULL, NULL));
	for (g_regex_match(define, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_auto(GStrv) parts = g_match_info_fetch_all(match);
		unsigned number = strtoul(parts[2], NULL, 10);
		const char *name = abi_name(c->abi * ABI_NUMBERS + number);

		/* The headers may be newer than the table. */
		if (!name && number > 471 && number < 512)
			continue;
		g_assert_cmpstr(name, ==, parts[1]);
		g_assert_true(abi_knows(name));
		checked++;
	}
	g_assert_cmpuint(checked, >, 300);
}

static void test_families(void)
{
	g_autoptr(Node) root = builtin_parse(gate_families);

	for (unsigned i = 1; i < root->items->len; i += 2) {
		const GPtrArray *families = ((const struct node *)root->items->pdata[i])->items;

		for (unsigned j = 0; j < families->len; j += 2) {
			const struct node *name = families->pdata[j],
					  *calls = families->pdata[j + 1];

			for (unsigned k = 0; k < node_length(calls); k++) {
				g_assert_true(abi_knows(node_item(calls, k)->text));
				g_assert_cmpstr(callset_family_of(node_item(calls, k)->text), ==,
						i == 1 ? name->text : NULL);
			}
		}
	}
}

/* A sibling with no shape would be a way round the rules on writes and commands. */
static void test_siblings_have_shapes(void)
{
	g_autoptr(Callset) set = callset_new();

	g_assert_true(callset_add(set,
				  "@accept+@chmod+@chown+@exec+@link+@mkdir+@mknod+@open+@rename+"
				  "@symlink+@unlink+@utime+truncate+truncate64+bind+file_setattr",
				  NULL));
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		const char *call = abi_name(slot);

		if (callset_has(set, call) ||
		    (call && (strstr(call, "setxattr") || strstr(call, "removexattr"))))
			g_assert_cmpstr(shape_find(call)->action ? call : "no shape", ==, call);
	}
}

static uint32_t run_filter(const GArray *code, const struct seccomp_data *call)
{
	uint32_t held = 0;

	for (unsigned at = 0;; at++) {
		g_assert_cmpuint(at, <, code->len);

		struct sock_filter step = g_array_index(code, struct sock_filter, at);
		if (step.code == (BPF_RET | BPF_K))
			return step.k;
		if (step.code == (BPF_LD | BPF_W | BPF_ABS))
			memcpy(&held, (const char *)call + step.k, sizeof(held));
		else if (step.code == (BPF_ALU | BPF_AND | BPF_K))
			held &= step.k;
		else if (BPF_OP(step.code) == BPF_JA)
			at += step.k;
		else if (BPF_OP(step.code) == BPF_JEQ)
			at += held == step.k ? step.jt : step.jf;
		else if (BPF_OP(step.code) == BPF_JGT)
			at += held > step.k ? step.jt : step.jf;
		else if (BPF_OP(step.code) == BPF_JGE)
			at += held >= step.k ? step.jt : step.jf;
		else
			at += held & step.k ? step.jt : step.jf;
	}
}

static void test_filter_agrees_with_slots(void)
{
	static const uint32_t bases[] = { 0, 0, ABI_X32_BIT, ABI_X32_BIT - 500, -500U };
	static struct filter_rule rules[SLOT_COUNT];
	struct rng rng = { 1 };

	for (int round = 0; round < 20; round++) {
		for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
			rules[slot].verdict = !slot || rng_one_in(&rng, round + 1)
						      ? rng_next(&rng)
						      : rules[slot - 1].verdict;

		g_autoptr(GArray) code = filter_compile(rules);
		for (int i = 0; i < 3000; i++) {
			bool i386 = rng_one_in(&rng, 2);
			struct seccomp_data call = {
				.nr = i % 9   ? bases[i % 5] + rng_below(&rng, 1100)
				      : i % 2 ? I386_IPC
					      : I386_SOCKETCALL,
				.arch = i386 ? AUDIT_ARCH_I386 : AUDIT_ARCH_X86_64,
				.args = { rng_below(&rng, 40) | rng_below(&rng, 2) << 16 },
			};

			g_assert_cmphex(run_filter(code, &call), ==,
					rules[slot_of(i386, call.nr, call.args[0])].verdict);
		}
	}
}

/* The worst that names can do is to change the verdict at every number. */
static void test_filter_fits_the_kernel(void)
{
	static struct filter_rule rules[SLOT_COUNT];

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		rules[slot] =
			(struct filter_rule){ abi_name(slot) ? slot : 0,
					      slot < SLOT_SOCKETCALL ? shape_find(abi_name(slot))
								     : NULL };

	g_autoptr(GArray) code = filter_compile(rules);
	g_assert_cmpuint(code->len, <=, BPF_MAXINSNS);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
		g_test_add_data_func(headers[i].name, &headers[i], test_numbers);
	g_test_add_func("/tables/families", test_families);
	g_test_add_func("/tables/siblings-have-shapes", test_siblings_have_shapes);
	g_test_add_func("/tables/filter-agrees-with-slots", test_filter_agrees_with_slots);
	g_test_add_func("/tables/filter-fits-the-kernel", test_filter_fits_the_kernel);
	return g_test_run();
}
