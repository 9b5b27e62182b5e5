/* Taking KCOV's calls out of the kernel that is built from tests/samples/tree. */
#include "kernel/text/kcov_calls.h"

#include "arch/arch.h"
#include "kernel/files/unpack.h"

#include <string.h>

static const struct removal_case {
	const char *name, *file;
	size_t fewest; /* calls; the sample has more functions than that */
} cases[] = {
	{ "/kcov-calls/with-kcov", "vmlinux", 5 },
	{ "/kcov-calls/without", "vmlinux-bare", 0 },
};

static void test_removal(const void *data)
{
	const struct removal_case *c = data;
	g_autoptr(GBytes) bytes =
		unpack_map(g_test_get_filename(G_TEST_BUILT, c->file, NULL), NULL);
	g_autoptr(Object) vmlinux = object_new(bytes);
	size_t size, changed = 0;
	const uint8_t *before = g_bytes_get_data(bytes, &size);
	g_autofree uint8_t *after = g_memdup2(before, size);
	const size_t removed = kcov_calls_remove(vmlinux, vmlinux, after);

	for (size_t at = 0; at < size; at++) {
		struct arch_instruction old;

		if (before[at] == after[at])
			continue;
		g_assert_true(arch_decode(before + at, size - at, &old));
		g_assert_cmpint(old.flow, ==, FLOW_CALL);
		g_assert_cmpmem(after + at, old.size, arch_info.call.jump_to_next,
				arch_info.call.size);
		at += old.size - 1;
		changed++;
	}
	g_assert_cmpuint(changed, ==, removed);
	g_assert_cmpuint(removed, >=, c->fewest);
	g_assert_cmpint(removed > 0, ==, c->fewest > 0);

	/* None is left. */
	g_autoptr(GBytes) patched = g_bytes_new(after, size);
	g_autoptr(Object) again = object_new(patched);
	g_assert_cmpuint(kcov_calls_remove(again, again, after), ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		g_test_add_data_func(cases[i].name, &cases[i], test_removal);
	return g_test_run();
}
