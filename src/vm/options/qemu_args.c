#include "vm/options/qemu_args.h"

#include "base/failure.h"

#define WRITABLE "a file of yours to write to"
#define IS_ON "(=(on|yes|true|y)\\b|[\"']\\s*:\\s*true)"

/* Each is matched against one option, with a single dash, a space and its value. */
static const struct refusal {
	const char *pattern, *what;
	const char *advice; /* NULL if it is to be left out */
} refusals[] = {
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

bool qemu_args_check(char *const *args, GError **err)
{
	for (; args && *args; args++) {
		const char *name = *args + g_str_has_prefix(*args, "--");
		g_autofree char *option = g_strconcat(name, " ", args[1], NULL);

		for (size_t i = 0; *name == '-' && i < G_N_ELEMENTS(refusals); i++)
			if (g_regex_match_simple(refusals[i].pattern, option, G_REGEX_RAW, 0))
				return fail(err, FAILURE_INPUT,
					    "--qemu-args: \"%s\" would give the guest %s; %s",
					    g_strchomp(option), refusals[i].what,
					    refusals[i].advice ?: "leave it out");
	}
	return true;
}

/*
 * A folder may come by mail, and many of QEMU's options and properties read, write or run a file of
 * ours. So does a word that follows no option: it is a disk. VMX and SVM reach our own kernel.
 */
#define PROPERTY "(id|bus|addr|port|chassis|multifunction|usb|kernel-irqchip|intremap)=[\\w.-]+"
#define HARMLESS                                                                                   \
	"^(-usb|--?(device|cpu|machine|M) \\w[\\w.-]*(,((?!\\+(vmx|svm)\\b)[+-][\\w.-]+|" PROPERTY \
	"))*)\\z"

bool qemu_args_check_untrusted(char *const *args, GError **err)
{
	for (char *const *word = args; *word; word++) {
		bool alone = g_str_equal(*word, "-usb") || !word[1];
		g_autofree char *option =
			alone ? g_strdup(*word) : g_strjoin(" ", *word, word[1], NULL);

		if (!g_regex_match_simple(HARMLESS, option, 0, 0))
			return fail(err, FAILURE_INPUT,
				    "QEMU's \"%s\" could reach this machine; if you trust the "
				    "folder, give its qemu_args with --qemu-args",
				    option);
		word += !alone;
	}
	return true;
}
