#include "vm/options/options.h"

#include "base/failure.h"
#include "wire/shared.h"

#include <string.h>

#define LONGEST_COMMAND_LINE 2047 /* COMMAND_LINE_SIZE on x86 */

const char *const coverage_names[] = { "auto", "emulator", "kcov", "none", NULL };
const char *const accel_names[] = { "auto", "kvm", "tcg", NULL };
const char *const checks_names[] = { "default", "all", "none", NULL };
const char *const sandbox_names[] = { "root", "userns", "nobody", NULL };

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
	"console=ttyS0",
	/* Symbols are read once, and must hold for every boot. */
	"nokaslr",
	/* A report ends the guest, and with -no-reboot, QEMU. */
	"oops=panic",
	"panic=-1",
	/* The watchdog's way to get a stack from a hung kernel. */
	"unknown_nmi_panic",
	/* Else one report during the boot would be KASAN's last. */
	"kasan_multi_shot",
	"mitigations=off",
	/* Without this, closing some sockets waits out a grace period. */
	"rcupdate.rcu_expedited=1",
	/* The emulator's counter is sound, and any other clock is a slow device. */
	"tsc=reliable",
	"no_timer_check",
	/* The waker must rank below its own worker, whatever session a program starts. */
	"noautogroup",
	/* Else the first touch of any mapping clears 2 MiB. Programs can still ask for them. */
	"transparent_hugepage=madvise",
	"cryptomgr.notests",
};

#define WRITABLE "a file of yours to write to"
#define IS_ON "(=(on|yes|true|y)\\b|[\"']\\s*:\\s*true)"

/* Each is matched against one option, with a single dash, a space and its value. */
static const struct opening {
	const char *pattern, *what;
	const char *advice; /* NULL if it is to be left out */
} openings[] = {
	{ "^-(netdev|(nic|net) (?!none$))", "a network", NULL },
	{ "^-(virtfs|fsdev) |^-device .*vhost-user-fs|\\bfat:", "a host folder", NULL },
	{ "^-device .*(vfio|usb-host|vhost|u2f-passthru|input-host)|^-usbdevice |^-tpmdev |"
	  "(^-(drive|blockdev) .*[=\"]|^-(hd.|cdrom) )/dev/",
	  "a host device", NULL },
	{ "^-readconfig ", "devices that trapline cannot check", NULL },
	{ "^-(kernel|initrd|append|daemonize) ", "a start that trapline does not control", NULL },

	/* QEMU's -snapshot protects every other disk image. */
	{ "^-(drive|set) .*\\b(snapshot=(?!on|yes|true|y)|nosnapshot)", WRITABLE,
	  "leave out its snapshot setting" },
	{ "^-blockdev (?!.*(?<!auto-)read-only" IS_ON ").*filename", WRITABLE,
	  "give the image with -drive, or add read-only=on" },
	{ "^-object (?=.*memory-backend-file)(?!.*readonly" IS_ON ").*\\bshare(" IS_ON "|,|$)",
	  WRITABLE, "use share=off" },
};

static bool check_qemu_args(char **args, GError **err)
{
	for (; args && *args; args++) {
		const char *name = *args + g_str_has_prefix(*args, "--");
		g_autofree char *option = g_strconcat(name, " ", args[1], NULL);

		for (size_t i = 0; *name == '-' && i < G_N_ELEMENTS(openings); i++)
			if (g_regex_match_simple(openings[i].pattern, option, G_REGEX_RAW, 0))
				return fail(err, FAILURE_INPUT,
					    "--qemu-args: \"%s\" would give the guest %s; %s",
					    g_strchomp(option), openings[i].what,
					    openings[i].advice ?: "leave it out");
	}
	return true;
}

bool guest_options_check(const struct guest_options *options, GError **err)
{
	g_autofree char *line = guest_options_command_line(options, ACCEL_KVM);

	if (options->accel == ACCEL_KVM && options->coverage == COVERAGE_EMULATOR)
		return fail(err, FAILURE_INPUT,
			    "--coverage emulator needs the emulator; use --accel tcg with it");
	if (strlen(line) > LONGEST_COMMAND_LINE)
		return fail(err, FAILURE_INPUT,
			    "--append: the kernel's command line would be over %d characters",
			    LONGEST_COMMAND_LINE);
	return check_qemu_args(options->qemu_args, err);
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

	for (size_t i = 0; i < G_N_ELEMENTS(kernel_arguments); i++)
		g_string_append_printf(line, "%s ", kernel_arguments[i]);
	/* Else the kernel maps the rings uncached, and KVM on AMD does as it says. */
	if (accel == ACCEL_KVM)
		g_string_append(line, "nopat ");
	g_string_append_printf(line, "%s-- " WIRE_AGENT_ARGUMENT, chosen);
	return g_string_free(line, false);
}
