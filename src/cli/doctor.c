#include "base/failure.h"
#include "base/folder.h"
#include "catalog/catalog.h"
#include "cli/common/target.h"
#include "kernel/fetch.h"
#include "repro/compile.h"
#include "trace/live.h"
#include "vm/guest.h"
#include "vm/qemu/detect.h"

#include <stdio.h>

static char *check_qemu(G_GNUC_UNUSED struct target *target, GError **err)
{
	g_autofree char *version = detect_version(err);

	return version && detect_accel(ACCEL_TCG, err) && detect_ivshmem(err)
		       ? g_steal_pointer(&version)
		       : NULL;
}

static char *check_kvm(G_GNUC_UNUSED struct target *target, GError **err)
{
	return detect_accel(ACCEL_KVM, err) ? g_strdup("used for kernels with KCOV") : NULL;
}

static char *check_plugin(G_GNUC_UNUSED struct target *target, GError **err)
{
	g_autoptr(Region) plugin = detect_plugin(PLUGIN_COVERAGE, err);

	return plugin ? g_strdup("gives coverage of any kernel") : NULL;
}

static char *check_cache(G_GNUC_UNUSED struct target *target, GError **err)
{
	g_autofree char *cache = folder_in_cache(NULL);
	g_autoptr(FolderDraft) draft = folder_draft_new(cache, err);

	return draft ? g_steal_pointer(&cache) : NULL;
}

static char *check_catalog(G_GNUC_UNUSED struct target *target, GError **err)
{
	g_autoptr(Catalog) catalog = catalog_load(true, NULL, err);

	return catalog ? g_strdup_printf("%zu calls", catalog_syscall_count(catalog)) : NULL;
}

static char *check_kernel(struct target *target, GError **err)
{
	g_autofree char *cached = fetch_cached(&fetch_cloud);

	if (!target->kernel_path && !kernel_is_build_folder(".") && !cached)
		return g_strdup(
			"none yet; `trapline kernel fetch` gets Debian's, or give your own");
	g_autoptr(Guest) guest =
		target_open(target, err)
			? guest_start(target->machine, &(struct guest_plan){ 0 }, err)
			: NULL;
	if (!guest)
		return NULL;
	const struct machine_facts *facts = machine_facts(target->machine);
	return g_strdup_printf("%s boots under %s; coverage: %s; symbols: %s",
			       target->kernel->release, accel_names[facts->accel],
			       coverage_names[facts->coverage],
			       target->kernel->vmlinux ? "vmlinux" : "kallsyms");
}

/* After the kernel's, whose guest was saved. */
static char *check_snapshot(struct target *target, GError **err)
{
	if (!target->machine || !machine_settle(target->machine, NULL))
		return g_strdup("not tried, with no kernel");
	g_autoptr(Instance) instance = machine_boot(target->machine, err);
	const char *why_not = machine_why_no_snapshot(target->machine);

	if (instance && why_not)
		return fail_null(err, FAILURE_CANNOT_RUN, "%s", why_not);
	return instance ? g_strdup("a restart restores a saved guest") : NULL;
}

static char *check_compiler(G_GNUC_UNUSED struct target *target, GError **err)
{
	g_autoptr(GBytes) program = compile_reproducer("int main(void) { return 0; }\n", err);

	return program ? g_strdup("builds repro.c, to verify it") : NULL;
}

static char *check_ebpf(G_GNUC_UNUSED struct target *target, GError **err)
{
	return live_try(TRACER_EBPF, err) ? g_strdup("the gate's tracer") : NULL;
}

static char *check_ptrace(G_GNUC_UNUSED struct target *target, GError **err)
{
	return live_try(TRACER_PTRACE, err) ? g_strdup("the gate's tracer without privilege")
					    : NULL;
}

static const struct check {
	const char *name;
	char *(*run)(struct target *target, GError **err); /* what it found, or NULL */
	const char *if_missing; /* NULL if fuzzing needs it, and the failure says what to do */
} checks[] = {
	{ "QEMU", check_qemu, NULL },
	{ "KVM", check_kvm,
	  "Guests run under TCG, which is slower. For KVM, turn on virtualisation in the firmware "
	  "or the outer machine, and join the group that owns /dev/kvm." },
	{ "plugin", check_plugin,
	  "Only kernels with KCOV give coverage. Install a QEMU from 7.2 to 11.1, or build a "
	  "kernel with the options of `trapline kernel config`." },
	{ "cache", check_cache,
	  "Packages cannot be fetched or unpacked. Set XDG_CACHE_HOME to a folder of your own." },
	{ "catalog", check_catalog, NULL },
	{ "kernel", check_kernel, NULL },
	{ "snapshot", check_snapshot,
	  "Restarts and reproducers are slow. A device of --qemu-args may be the cause." },
	{ "cc", check_compiler,
	  "repro.c is written, but not run. Install a C compiler, with libc's headers." },
	{ "eBPF", check_ebpf, "The gate uses ptrace, which is slower where it must count." },
	{ "ptrace", check_ptrace,
	  "The gate needs eBPF, or a log of strace's, and cannot --block." },
};

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	g_auto(Target) target = TARGET_INIT;
	const struct flag flags[] = { TARGET_FLAGS(target), { 0 } };
	enum exit_status status = EXIT_CLEAN;

	if (!flags_parse(command, flags, argc, argv, &target.kernel_path, 0, 1, err))
		return EXIT_CLEAN;
	for (const struct check *check = checks; check < checks + G_N_ELEMENTS(checks); check++) {
		g_autoptr(GError) cause = NULL;
		g_autofree char *found = check->run(&target, &cause);

		printf("%-8s %-7s %s\n", check->name,
		       found               ? "ok"
		       : check->if_missing ? "no"
					   : "FAILED",
		       found ? found : cause->message);
		if (!found && check->if_missing)
			printf("%-16s %s\n", "", check->if_missing);
		else if (!found)
			status = EXIT_INCONCLUSIVE;
		fflush(stdout);
	}
	return status;
}

const struct command command_doctor = {
	"doctor",
	"[KERNEL] [options]",
	"say what works on this machine, and how to mend the rest",
	"  trapline doctor\n"
	"  trapline doctor ~/linux    also see that this kernel boots\n",
	run,
};
