#include "base/failure.h"
#include "base/tool.h"
#include "gate/probes/probe.h"

#include <string.h>

/* A restart gives a new invocation, and a reload a new time in ExecReload. */
#define PROPERTIES                                                                                 \
	"LoadState,ActiveState,SubState,UnitFileState,InvocationID,ActiveEnterTimestampMonotonic," \
	"ExecReload,NeedDaemonReload"

bool probe_unit(const char *unit, G_GNUC_UNUSED int owner, GHashTable *facts, GError **err)
{
	const char *const command[] = { "systemctl", "show", "--property", (PROPERTIES),
					"--",        unit,   NULL };
	g_autofree char *answer = tool_run(NULL, command, err);

	if (!answer)
		return false;
	if (!strstr(answer, "ActiveState=") || !strstr(answer, "InvocationID="))
		return fail(
			err, FAILURE_CANNOT_RUN,
			"`systemctl show` gave no ActiveState and InvocationID for %s; is systemd "
			"running?",
			unit);
	if (strstr(answer, "LoadState=not-found") && strstr(answer, "ActiveState=inactive"))
		return true;
	g_strdelimit(g_strchomp(answer), "\n", '\t');
	g_hash_table_insert(facts, g_strdup(unit), g_steal_pointer(&answer));
	return true;
}
