#include "fuzz/campaign/guest_paths.h"

#include "base/failure.h"
#include "vm/transport/agent.h"

static bool check_victim(const char *victim, const char *listing, GError **err)
{
	g_autoptr(Paths) paths = paths_new(listing, true);

	if (!*listing)
		return fail(err, FAILURE_INPUT,
			    "-V %s: the guest has no such folder or file; it sees none of this "
			    "machine's, so name one under its /dev, /proc or /sys, and give "
			    "--module if a module makes it",
			    victim);
	return paths_matching(paths, PATHS_VICTIMS)->len ||
	       fail(err, FAILURE_INPUT,
		    "-V %s: it has no file to open; those that would only stop the guest or forge "
		    "a report are left out",
		    victim);
}

struct paths *guest_paths_list(struct machine *machine, const char *const *victims, GError **err)
{
	static const char *const everywhere[] = { "/dev", "/proc", "/sys", NULL };
	g_autoptr(Instance) instance = machine_boot(machine, err);
	g_autoptr(GString) all = g_string_new(NULL);

	if (!instance)
		return NULL;
	for (const char *const *folder = victims ?: everywhere; *folder; folder++) {
		g_autofree char *plain = g_canonicalize_filename(*folder, "/");
		g_autofree char *listing = agent_list_folder(instance, plain, err);

		if (!listing)
			return NULL;
		if (victims && !check_victim(*folder, listing, err))
			return NULL;
		g_string_append(all, listing);
	}
	return paths_new(all->str, victims);
}
