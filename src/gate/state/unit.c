#include "base/failure.h"
#include "base/tool.h"
#include "gate/state/state.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A restart gives a new invocation, and a reload a new time in ExecReload. */
#define PROPERTIES                                                                                 \
	"Id,LoadState,ActiveState,SubState,UnitFileState,InvocationID,"                            \
	"ActiveEnterTimestampMonotonic,"                                                           \
	"ExecReload,NeedDaemonReload,DropInPaths"

bool state_read_unit(const char *unit, G_GNUC_UNUSED struct state_owner owner, GHashTable *facts,
		     GError **err)
{
	const char *const command[] = { "systemctl", "show", "--property", (PROPERTIES),
					"--",        unit,   NULL };
	g_autofree char *answer = tool_run(NULL, command, err);

	if (!answer)
		return false;
	if (!*answer && strpbrk(unit, "*?["))
		return fail(err, FAILURE_CANNOT_RUN, "no loaded unit matches %s", unit);
	if (!strstr(answer, "ActiveState=") || !strstr(answer, "InvocationID="))
		return fail(
			err, FAILURE_CANNOT_RUN,
			"`systemctl show` gave no ActiveState and InvocationID for %s; is systemd "
			"running?",
			unit);

	/* For a glob there is a paragraph on each unit. */
	g_auto(GStrv) paragraphs = g_regex_split_simple("\n\n(?=.)", answer, G_REGEX_RAW, 0);
	for (char **text = paragraphs; *text; text++) {
		g_auto(GStrv) parts = g_regex_split_simple("(?m)^Id=(.+)$", *text, G_REGEX_RAW, 0);

		if (!strstr(*text, "LoadState=not-found") || !strstr(*text, "ActiveState=inactive"))
			g_hash_table_insert(facts, g_strdup(*parts && parts[1] ? parts[1] : unit),
					    g_strdelimit(g_strdup(g_strchomp(*text)), "\n", '\t'));
	}
	return true;
}

/* Why the machine has no units, or NULL if it may have some. */
static const char *lack_of_systemd(void)
{
	char *command[] = { "systemctl", "is-system-running", NULL };
	g_autofree char *program = g_find_program_in_path(*command);
	g_autofree char *answer = NULL, *complaints = NULL;

	/* systemd makes this folder when it boots a machine; see sd_booted(3). */
	if (!access("/run/systemd/system", F_OK) || errno != ENOENT)
		return NULL;
	if (!program)
		return "this machine has no systemctl";
	if (g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &answer, &complaints,
			 NULL, NULL) &&
	    (!strcmp(answer, "offline\n") || strstr(complaints, "not been booted with systemd")))
		return "systemd is not running on this machine";
	return NULL;
}

bool state_read_optional_unit(const char *unit, struct state_owner owner, GHashTable *facts,
			      GError **err)
{
	if (state_read_unit(unit, owner, facts, err))
		return true;

	const char *lack = lack_of_systemd();
	if (!lack)
		return false;
	g_clear_error(err);
	return fail(err, STATE_ABSENT, "%s", lack);
}
