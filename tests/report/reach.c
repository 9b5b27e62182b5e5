/* Instruction sizes, and what follows from a few recorded addresses. */
#include "report/coverage/reach.h"

#include "arch/arch.h"

#include <string.h>

static const struct size_case {
	const char *name, *code;
	bool valid;
} size_cases[] = {
	{ "/x86/plain", "55", true },
	{ "/x86/scaled-index", "488b84c800010000", true },
	{ "/x86/index-without-base", "65488b042528000000", true },
	{ "/x86/from-rip-with-value", "48c7050000000001000000", true },
	{ "/x86/narrow-value", "66c743080100", true },
	{ "/x86/wide-value", "48b80000000000fcffdf", true },
	{ "/x86/test-has-a-value", "f6470801", true },
	{ "/x86/neg-has-none", "48f7d8", true },
	{ "/x86/two-escapes", "f2480f38f1c1", true },
	{ "/x86/endbr", "f30f1efa", true },
	{ "/x86/cut-short", "e80000", false },
	{ "/x86/only-prefixes", "66666666666666666666666666666666", false },
	{ "/x86/avx", "c5f877", false },
};

/*
 * Instructions are in hex, but P is a KCOV probe. A * records the instruction: its start for the
 * emulator, its end for KCOV. Each has a letter in @marks, from LETTERS.
 */
#define LETTERS "._?jR" /* by enum reach */
#define PROBE "e800000001"
static const struct reach_case {
	const char *name, *code, *marks;
	bool by_kcov;
} reach_cases[] = {
	{ "/reach/ends-at-a-branch", "*55 55 7401 55 c3", "RRR__", false },
	{ "/reach/branch-taken", "*7401 55 *55 c3", "R_jR", false },
	{ "/reach/calls-return", "*e800000000 55 c3 55", "RRR_", false },
	{ "/reach/trap", "*55 0f0b c3", "RR_", false },
	{ "/reach/jump-label", "*55 55 6690 55 c3 55", "RRR??_", false },
	{ "/reach/ftrace", "*0f1f440000 55 c3", "RRR", false },
	{ "/reach/undecodable", "*55 06 c3", "R..", false },
	{ "/reach/never-entered", "55 P 55 c3", "____", true },
	{ "/reach/no-probes", "55 c3", "..", true },
	{ "/reach/prologue", "55 *P 55 c3", "RRRR", true },
	{ "/reach/before-a-missed-probe", "*P 7407 55 P 55 *P c3", "RR___jR", true },
	{ "/reach/around-a-check", "*P 7502 55 c3 e800000000 ebf7", "RRRR??", true },
	{ "/reach/block-without-a-probe", "*P 7401 55 *P c3", "RR?jR", true },
	{ "/reach/the-only-way-on", "*P 7403 55 eb05 P *P c3", "RRRR_jR", true },
	{ "/reach/loop", "*P 55 75fd 55 c3", "RRRRR", true },
	{ "/reach/endless", "*P 55 ebfd c3", "RRR_", true },
	{ "/reach/to-another-section", "*P 0f8400000000 55 *P c3", "RR?jR", true },
};

static void append_hex(GByteArray *bytes, const char *hex)
{
	for (; *hex; hex += 2) {
		uint8_t byte = g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]);

		g_byte_array_append(bytes, &byte, 1);
	}
}

static void test_size(const void *data)
{
	const struct size_case *c = data;
	g_autoptr(GByteArray) code = g_byte_array_new();
	struct arch_instruction instruction;

	append_hex(code, c->code);
	g_assert_cmpint(arch_decode(code->data, code->len, &instruction), ==, c->valid);
	if (c->valid)
		g_assert_cmpuint(instruction.size, ==, code->len);
}

static bool is_point(uint32_t end, int64_t target, G_GNUC_UNUSED const void *data)
{
	return target - end == 1 << 24;
}

static void test_reach(const void *data)
{
	const struct reach_case *c = data;
	g_auto(GStrv) words = g_strsplit(c->code, " ", 0);
	g_autoptr(GByteArray) code = g_byte_array_new();
	g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(uint32_t));
	uint32_t starts[16];
	char marks[G_N_ELEMENTS(starts)] = "";

	for (size_t i = 0; words[i]; i++) {
		bool recorded = *words[i] == '*';

		starts[i] = code->len;
		append_hex(code, strchr(words[i], 'P') ? PROBE : words[i] + recorded);
		g_array_append_vals(blocks, c->by_kcov ? &code->len : &starts[i], recorded);
	}
	g_autofree uint8_t *reach = reach_find(&(struct reach_function){
		code->data, code->len, blocks, true, c->by_kcov ? is_point : NULL, NULL });
	for (size_t i = 0; words[i]; i++)
		marks[i] = LETTERS[reach[starts[i]]];
	g_assert_cmpstr(marks, ==, c->marks);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (size_t i = 0; i < G_N_ELEMENTS(size_cases); i++)
		g_test_add_data_func(size_cases[i].name, &size_cases[i], test_size);
	for (size_t i = 0; i < G_N_ELEMENTS(reach_cases); i++)
		g_test_add_data_func(reach_cases[i].name, &reach_cases[i], test_reach);
	return g_test_run();
}
