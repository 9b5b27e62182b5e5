#include "vm/options/options.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "vm/options/qemu_args.h"
#include "vm/options/taint.h"

#include <string.h>

const char *const coverage_names[] = { "auto", "emulator", "kcov", "none", NULL };
const char *const accel_names[] = { "auto", "kvm", "tcg", NULL };
const char *const check_names[] = { "heap", "allocations", "leaks", "races", NULL };

/*
 * What a distribution's kernel has built in but off. A kernel passes over those that it lacks.
 * Drivers allocate from the general caches, while the busiest code has caches of its own.
 * KFENCE picks allocations at random, and so gives a bug a second title that seldom reproduces.
 */
#define DEFAULT_CHECKS(more) "slub_debug=FZP" more ",kmalloc-* preempt=full "
static const char *const check_arguments[] = {
	[CHECKS_DEFAULT] = DEFAULT_CHECKS(""),
	[CHECKS_ALL] = ("slub_debug=FZPU kfence.sample_interval=10 preempt=full page_poison=1 "
			"debug_pagealloc=on page_table_check=on "),
	[CHECKS_NONE] = "",
};

static const char *const kernel_arguments[] = {
	/* Symbols are read once, and must hold for every boot. */
	"nokaslr",
	/* A report ends the guest, and with -no-reboot, QEMU. */
	"oops=panic",
	"panic=-1",
	/* Else one report during the boot would be KASAN's last. */
	"kasan_multi_shot",
	"mitigations=off",
	/* Without this, closing some sockets waits out a grace period. */
	"rcupdate.rcu_expedited=1",
	/* The waker must rank below its own worker, whatever session a program starts. */
	"noautogroup",
	/* Else the first touch of any mapping clears 2 MiB. Programs can still ask for them. */
	"transparent_hugepage=madvise",
	"cryptomgr.notests",
};

bool guest_options_check(const struct guest_options *options, GError **err)
{
	g_autofree char *line = guest_options_command_line(options, ACCEL_TCG);

	if (!taint_parse(options->taint, &(uint32_t){ 0 }, err))
		return false;
	if (options->accel == ACCEL_KVM && options->coverage == COVERAGE_EMULATOR)
		return fail(err, FAILURE_INPUT,
			    "--coverage emulator needs the emulator; use --accel tcg with it");
	if (strlen(line) > arch_info.boot.longest_command_line)
		return fail(err, FAILURE_INPUT,
			    "--append: the kernel's command line would be over %u characters",
			    arch_info.boot.longest_command_line);
	return qemu_args_check(options->qemu_args, err);
}

char *guest_options_chosen_arguments(const struct guest_options *options)
{
	bool adds_owners = options->tracks_owners && options->checks == CHECKS_DEFAULT;
	GString *line =
		g_string_new(adds_owners ? DEFAULT_CHECKS("U") : check_arguments[options->checks]);

	/* The kernel takes double quotes around a whole argument. */
	for (char **word = options->append; word && *word; word++)
		g_string_append_printf(line, strchr(*word, ' ') ? "\"%s\" " : "%s ", *word);
	return g_string_free(line, false);
}

char *guest_options_command_line(const struct guest_options *options, enum accel accel)
{
	GString *line = g_string_new(NULL);
	g_autofree char *chosen = guest_options_chosen_arguments(options);

	g_string_append_printf(line, "%s ", arch_info.boot.arguments);
	for (size_t i = 0; i < G_N_ELEMENTS(kernel_arguments); i++)
		g_string_append_printf(line, "%s ", kernel_arguments[i]);
	g_string_append_printf(line, "%s ",
			       accel == ACCEL_KVM ? arch_info.boot.kvm_arguments
						  : arch_info.boot.tcg_arguments);
	g_string_append_printf(line, "%s-- " WIRE_AGENT_ARGUMENT, chosen);
	return g_string_free(line, false);
}
