#include "base/tool.h"

#include "base/failure.h"

#include <string.h>

char *tool_run(const char *folder, const char *const *argv, GError **err)
{
	g_autofree char *output = NULL, *complaints = NULL;
	g_autoptr(GError) cause = NULL;
	int status;

	if (!g_spawn_sync(folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
			  &complaints, &status, &cause))
		return fail_null(err, FAILURE_CANNOT_RUN, "%s", cause->message);
	if (status) {
		const char *last = strrchr(g_strchomp(complaints), '\n');

		return fail_null(err, FAILURE_CANNOT_RUN, "%s failed: %s", argv[0],
				 last ? last + 1 : complaints);
	}
	return g_steal_pointer(&output);
}
