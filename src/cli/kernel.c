#include "cli/common/target.h"
#include "kernel/files/config.h"

#include <stdio.h>

enum verb {
	VERB_FETCH,
	VERB_CONFIG,
};

static enum exit_status run(const struct command *command, int argc, char **argv, GError **err)
{
	static const char *const verbs[] = { "fetch", "config", NULL };
	bool update = false, generic = false;
	const struct flag flags[] = {
		{ "generic", 0, NULL,
		  "fetch the generic kernel, which has USB, Wi-Fi and Bluetooth", flag_switch,
		  .place = &generic },
		{ "update", 0, NULL, "fetch the newest one, even if one is in the cache",
		  flag_switch, .place = &update },
		{ 0 },
	};
	const char *operand;

	if (!flags_parse(command, flags, argc, argv, &operand, 1, 1, err))
		return EXIT_CLEAN;
	int verb = flags_choose(verbs, operand, err);
	g_autofree char *path =
		verb == VERB_FETCH
			? target_fetch_kernel(generic ? &fetch_generic : &fetch_cloud, update, err)
			: NULL;
	if (path)
		puts(path);
	if (verb == VERB_CONFIG)
		fputs(config_fragment(), stdout);
	return EXIT_CLEAN;
}

const struct command command_kernel = {
	"kernel",
	"fetch|config [options]",
	"fetch the default kernel, or print options for a KCOV and KASAN build",
	"  trapline kernel fetch     cache Debian's cloud kernel, and print its path\n"
	"  trapline fuzz \"$(trapline kernel fetch --generic)\" -g usb\n"
	"  trapline kernel config > trapline.config\n",
	run,
};
