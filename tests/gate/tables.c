/* The data that the gate goes by: call numbers, shapes, families, and filters made from them. */
#include "arch/arch.h"
#include "base/rng.h"
#include "gate/policy/policy.h"
#include "gate/yaml/builtin.h"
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
	{ "/tables/numbers/x86-64", "asm/unistd_64.h", ABI_NATIVE },
	{ "/tables/numbers/i386", "asm/unistd_32.h", ABI_COMPAT },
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

static void check_calls(const struct node *calls)
{
	for (unsigned i = 0; calls && i < node_length(calls); i++)
		g_assert_cmpstr(abi_knows(node_item(calls, i)->text) ? node_item(calls, i)->text
								     : "unknown",
				==, node_item(calls, i)->text);
}

static void test_siblings(void)
{
	g_autoptr(Node) root = builtin_parse(gate_siblings);
	g_autoptr(Policy) all = policy_new();
	const struct node *rows = node_get(root, "siblings");

	check_calls(node_get(root, "io_uring"));
	for (unsigned i = 0; i < node_length(rows); i++) {
		const struct node *row = node_item(rows, i);

		check_calls(node_get(row, "calls"));
		check_calls(node_get(row, "also"));
		if (node_get(row, "when"))
			g_assert_true(
				policy_deny(all, node_item(node_get(row, "calls"), 0)->text, NULL));
	}
	/* The conditions on one call can all be joined. */
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		g_assert_true(values_add(&all->values[kind], LIST_ALLOW, "256", NULL));
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		g_autoptr(Condition) condition = policy_condition(all, abi_name(slot));

		g_assert_true(!condition || condition->argument);
	}
}

/* A call whose name is another's with a mark of its form must be covered by that one's denial. */
static void test_siblings_by_name(void)
{
	g_autoptr(GRegex) marks =
		g_regex_new("^(?:[fl]|rt_|old)?(.+?)(?:at|at2|_time64|32|64|[1-4])?$", 0, 0, NULL);
	static const char *const unrelated[] = { "flock", "ftime", NULL };
	unsigned checked = 0;

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		const char *call = abi_name(slot);
		g_autofree char *plain =
			call ? g_regex_replace(marks, call, -1, 0, "\\1", 0, NULL) : NULL;

		if (slot >= 2 * ABI_NUMBERS || !call || g_str_equal(plain, call) ||
		    !abi_knows(plain) || g_strv_contains(unrelated, call) ||
		    g_str_equal(plain, "sync"))
			continue;

		g_autoptr(Policy) policy = policy_new();
		g_assert_true(policy_deny(policy, plain, NULL));
		g_assert_cmpstr(policy_denies(policy, call) ? call : "not covered", ==, call);
		checked++;
	}
	g_assert_cmpuint(checked, >, 100);
}

static char *draw_text(struct rng *rng)
{
	static const char *const pieces[] = {
		"a", "nft", " ",   "|", ",", "(", ")", "{",  "}", "?",    "*",   ".", "\\", "[",
		"]", "-",   "--x", "=", "/", "^", "$", "\n", "@", "\xff", "(?:", "~", "+"
	};
	GString *text = g_string_new(NULL);

	for (unsigned length = 1 + rng_below(rng, 9); length; length--)
		g_string_append(text, pieces[rng_below(rng, G_N_ELEMENTS(pieces))]);
	return g_string_free(text, false);
}

/* Any text gives globs or an error, and what is given holds no choice that is left to read. */
static void test_patterns(void)
{
	struct rng rng = { 1 };
	unsigned taken = 0;

	for (int round = 0; round < 1000; round++) {
		g_autofree char *text = draw_text(&rng);
		g_autoptr(GPtrArray) rules =
			g_ptr_array_new_with_free_func((GDestroyNotify)exec_rule_free);
		g_autoptr(GError) of_rule = NULL, of_path = NULL, of_unit = NULL;
		g_auto(GStrv) paths = pattern_paths(text, "", round % 2, &of_path);
		g_auto(GStrv) units = pattern_units(text, &of_unit);
		bool read = exec_rule_read(text, round % 2, rules, &of_rule);

		g_assert_true(!paths != !of_path && !units != !of_unit && read == !of_rule);
		for (unsigned i = 0; read && i < rules->len; i++, taken++) {
			const char *program = ((const struct exec_rule *)rules->pdata[i])->program;

			g_assert_true(*program &&
				      (strpbrk(text, "\\[") || !strpbrk(program, "(){}|, ^$")));
		}
	}
	g_assert_cmpuint(taken, >, 50);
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

static void test_filter_takes_the_first_case(void)
{
	static const uint64_t masks[] = { 1, 6, UINT32_MAX, UINT64_MAX };
	static struct filter_rule rules[SLOT_COUNT];
	static struct filter_choice choices[SLOT_COUNT];
	g_autoptr(GArray) cases = g_array_new(false, false, sizeof(struct filter_case));
	struct rng rng = { 1 };

	choices[7] = (struct filter_choice){ 3, cases };
	for (uint32_t verdict = 1; verdict < 200; verdict++) {
		uint64_t mask = masks[verdict < 190 ? 2 + rng_below(&rng, 2) : rng_below(&rng, 4)];
		struct filter_case each = {
			mask, (rng_below(&rng, 300) | rng_below(&rng, 2) << 32) & mask, verdict
		};

		g_array_append_val(cases, each);
	}

	g_autoptr(GArray) code = filter_compile_with(rules, choices);
	for (int i = 0; i < 3000; i++) {
		struct seccomp_data call = { .nr = 6 + i % 3,
					     .arch = AUDIT_ARCH_X86_64,
					     .args = { [2] = rng_below(&rng, 300) |
							     rng_below(&rng, 2) << 32 } };
		uint32_t expected = 0;

		for (unsigned j = cases->len; call.nr == 7 && j--;) {
			const struct filter_case *each =
				&g_array_index(cases, struct filter_case, j);

			expected = (call.args[2] & each->mask) == each->value ? each->verdict
									      : expected;
		}
		g_assert_cmpuint(run_filter(code, &call), ==, expected);
	}
}

/* The worst that names can do is to change the verdict at every number. */
static void test_filter_fits_the_kernel(void)
{
	static struct filter_rule rules[SLOT_COUNT];

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		rules[slot] = (struct filter_rule){ abi_name(slot) ? slot : 0,
						    slot < SLOT_CARRIED ? shape_find(abi_name(slot))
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
	g_test_add_func("/tables/filter-takes-the-first-case", test_filter_takes_the_first_case);
	g_test_add_func("/tables/siblings", test_siblings);
	g_test_add_func("/tables/siblings-by-name", test_siblings_by_name);
	g_test_add_func("/tables/patterns", test_patterns);
	return g_test_run();
}
