/* What users and the executor count on the built-in catalog to hold. */
#include "arch/arch.h"
#include "catalog/catalog.h"
#include "wire/program.h"

#define LAST_NUMBER 462 /* of Linux 6.12 */

static const struct omission {
	const char *calls, *reason;
	const char *only; /* the entry; NULL for both */
} omissions[] = {
	{ "_sysctl afs_syscall create_module get_kernel_syms getpmsg lookup_dcookie nfsservctl "
	  "putpmsg query_module uselib vserver",
	  .reason = "the kernel has only its number" },
	{ "epoll_ctl_old epoll_wait_old get_thread_area security set_thread_area tuxcall",
	  "x86-64 has only its number", "64" },
	{ "bdflush break ftime gtty idle lock mpx prof profil stty ulimit vm86 vm86old",
	  "a 64-bit kernel has only its number", "32" },
	{ "mmap select", "descriptions mean mmap2 and _newselect by these names", "32" },
	{ "exit exit_group", .reason = "it only ends the worker, as every worker ends" },
	{ "rt_sigreturn sigreturn uretprobe",
	  .reason = "it kills a caller that the kernel did not send there" },
	{ "kexec_file_load kexec_load reboot",
	  .reason = "it stops the guest, or takes over its panics" },
	{ "stime", .reason = "it sets the clock, whatever its argument" },
	{ "uprobe", .reason = "it has a low number, but came after 6.12" },
};

static const char *reason_to_omit(const char *name, enum arch arch)
{
	for (size_t i = 0; i < G_N_ELEMENTS(omissions); i++) {
		g_auto(GStrv) calls = g_strsplit(omissions[i].calls, " ", 0);

		if ((!omissions[i].only ||
		     !strcmp(omissions[i].only, arch == ARCH_32 ? "32" : "64")) &&
		    g_strv_contains((const char *const *)calls, name))
			return omissions[i].reason;
	}
	return NULL;
}

static void test_every_call(const void *data)
{
	enum arch arch = GPOINTER_TO_UINT(data);
	unsigned first_slot = arch == ARCH_32 ? ABI_COMPAT * ABI_NUMBERS : 0;
	g_autoptr(Catalog) catalog = catalog_load_for(arch, true, NULL, NULL);
	bool generated[LAST_NUMBER + 1] = { 0 };
	size_t count = catalog_syscall_count(catalog), total = 0;

	for (size_t i = 0; i < count; i++) {
		const struct syscall *call = catalog_syscall(catalog, i);

		g_assert_cmpuint(call->number, <=, LAST_NUMBER);
		if (arch == ARCH_64 &&
		    !call->pseudo) /* the other has newer forms under the same names */
			g_assert_cmpstr(call->call_name, ==, abi_name(call->number));
		generated[call->number] |= !call->no_generate;
	}
	for (unsigned number = 0; number <= LAST_NUMBER; number++) {
		const char *name = abi_name(first_slot + number);
		const char *reason = name ? reason_to_omit(name, arch) : NULL;

		total += generated[number];
		if (name && !generated[number] && !reason)
			g_test_fail_printf("%s needs a description, or a row in omissions[]", name);
		if (generated[number] && reason)
			g_test_fail_printf("%s is generated, though %s", name, reason);
	}
	g_test_message("%zu system calls in %zu variants", total, count);
	g_assert_cmpuint(count, >=, 2500);
}

static void test_ioctl_groups(const void *catalog)
{
	g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *call = catalog_syscall(catalog, i);

		if (!strcmp(call->call_name, "ioctl"))
			g_hash_table_add(groups, (void *)call->groups[0]);
	}
	g_test_message("%u groups have ioctls", g_hash_table_size(groups));
	g_assert_cmpuint(g_hash_table_size(groups), >=, 40);
}

static void test_nothing_set_aside(const void *catalog)
{
	const GPtrArray *names = catalog_set_aside(catalog);

	for (size_t i = 0; i < names->len; i++)
		g_test_fail_printf("%s is set aside", (char *)names->pdata[i]);
}

static bool is_made(const struct resource *wanted, GHashTable *made)
{
	GHashTableIter iter;
	void *kind;

	for (g_hash_table_iter_init(&iter, made); g_hash_table_iter_next(&iter, &kind, NULL);)
		if (resource_is(kind, wanted))
			return true;
	return false;
}

static const struct resource *unmet_need(const struct syscall *call, GHashTable *made)
{
	for (size_t i = 0; i < call->need_count; i++)
		if (!is_made(call->needs[i], made))
			return call->needs[i];
	return NULL;
}

/* A maker counts only once its own needs are met: accept alone makes no socket. */
static void test_resources_have_makers(const void *catalog)
{
	g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);

	for (bool grew = true; grew;) {
		grew = false;
		for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
			const struct syscall *call = catalog_syscall(catalog, i);

			if (call->no_generate || unmet_need(call, made))
				continue;
			for (size_t j = 0; j < call->make_count; j++)
				grew |= g_hash_table_add(made, (void *)call->makes[j]);
		}
	}
	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *call = catalog_syscall(catalog, i);
		const struct resource *need = unmet_need(call, made);

		if (need && !call->no_generate)
			g_test_fail_printf("nothing makes the %s of %s", need->name, call->name);
	}
}

static void test_few_replace_the_worker(const void *catalog)
{
	size_t count = 0;

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		count += !!(catalog_syscall(catalog, i)->leaves & WIRE_LEAVES_PROCESS);
	g_test_message("%zu variants replace the worker", count);
	g_assert_cmpuint(count * 25, <=, catalog_syscall_count(catalog));
}

/* Root runs these too, and often, so none of them may cost a worker. */
static void test_oracles_have_calls(const void *catalog)
{
	size_t sentinels = 0, privileged = 0;

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++) {
		const struct syscall *call = catalog_syscall(catalog, i);

		sentinels += call->sentinel;
		privileged += call->privileged;
		if ((call->sentinel || call->privileged) && call->leaves & WIRE_LEAVES_PROCESS)
			g_test_fail_printf("%s replaces the worker", call->name);
	}
	g_assert_cmpuint(sentinels, >=, 4);
	g_assert_cmpuint(privileged, >=, 4);
}

/* Seeds and users' descriptions are written against these. */
static void test_plain_calls(const void *catalog)
{
	static const struct plain_call {
		const char *name;
		size_t arg_count;
	} calls[] = {
		{ "open", 3 },    { "openat", 4 }, { "read", 3 },      { "write", 3 },
		{ "close", 1 },   { "dup", 1 },    { "pipe", 1 },      { "pipe2", 2 },
		{ "mmap", 6 },    { "getpid", 0 }, { "getrandom", 3 }, { "nanosleep", 2 },
		{ "ioctl", 3 },   { "socket", 3 }, { "bind", 3 },      { "listen", 2 },
		{ "connect", 3 }, { "accept", 3 }, { "sendto", 6 },    { "recvfrom", 6 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
		const struct syscall *call = catalog_find(catalog, calls[i].name);

		if (!call || call->arg_count != calls[i].arg_count)
			g_test_fail_printf("%s is missing or has changed", calls[i].name);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_autoptr(GError) err = NULL;
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, &err);

	g_assert_no_error(err);
	g_test_add_data_func("/builtin/every-call/64", GUINT_TO_POINTER(ARCH_64), test_every_call);
	g_test_add_data_func("/builtin/every-call/32", GUINT_TO_POINTER(ARCH_32), test_every_call);
	g_test_add_data_func("/builtin/ioctl-groups", catalog, test_ioctl_groups);
	g_test_add_data_func("/builtin/nothing-set-aside", catalog, test_nothing_set_aside);
	g_test_add_data_func("/builtin/resources-have-makers", catalog, test_resources_have_makers);
	g_test_add_data_func("/builtin/few-replace-the-worker", catalog,
			     test_few_replace_the_worker);
	g_test_add_data_func("/builtin/oracles-have-calls", catalog, test_oracles_have_calls);
	g_test_add_data_func("/builtin/plain-calls", catalog, test_plain_calls);
	return g_test_run();
}
