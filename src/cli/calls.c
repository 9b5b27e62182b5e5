#include "cli/calls.h"

#include "base/failure.h"

bool calls_load(struct calls *calls, GError **err)
{
	if (calls->no_builtin && !(calls->paths && *calls->paths))
		return fail(err, FAILURE_INPUT,
			    "--no-builtin-catalog leaves no calls; add --catalog");
	calls->filter = (struct call_filter){ (const char *const *)calls->chosen,
					      (const char *const *)calls->excluded,
					      (const char *const *)calls->groups };
	calls->catalog = catalog_load(!calls->no_builtin, (const char *const *)calls->paths, err);
	if (!calls->catalog)
		return false;

	const GPtrArray *set_aside = catalog_set_aside(calls->catalog);
	if (set_aside->len)
		command_say("set aside %u described call%s that cannot run here, such as %s",
			    set_aside->len, set_aside->len == 1 ? "" : "s",
			    (const char *)set_aside->pdata[0]);
	return true;
}

void calls_clear(struct calls *calls)
{
	catalog_free(calls->catalog);
	g_strfreev(calls->paths);
	g_strfreev(calls->chosen);
	g_strfreev(calls->excluded);
	g_strfreev(calls->groups);
}
