#include "vm/snapshot.h"

#include "vm/monitor.h"

#define LONGEST_WAIT_US (60 * G_TIME_SPAN_SECOND)

static bool await_migration(struct talk *talk)
{
	while (talk_may_go_on(talk)) {
		json_auto_t *result = talk_call(talk, "query-migrate", "", -1);
		const char *status = json_string_value(json_object_get(result, "status"));

		if (!result || !g_strcmp0(status, "failed"))
			return false;
		if (!g_strcmp0(status, "completed"))
			return true;
		g_usleep(MONITOR_POLL_MS * G_TIME_SPAN_MILLISECOND);
	}
	return false;
}

struct region *snapshot_save(struct instance *instance)
{
	struct talk talk = { instance, g_get_monotonic_time() + LONGEST_WAIT_US };
	g_autoptr(Region) snapshot = region_new(0, NULL);

	bool saved = snapshot && talk_order(&talk, "qmp_capabilities", "", -1) &&
		     talk_order(&talk, "migrate-set-parameters", "\"max-bandwidth\": 1000000000000",
				-1) &&
		     talk_order(&talk, "getfd", "\"fdname\": \"snapshot\"", snapshot->fd) &&
		     talk_order(&talk, "stop", "", -1) &&
		     talk_order(&talk, "migrate", "\"uri\": \"fd:snapshot\"", -1) &&
		     await_migration(&talk);

	/* For a moment after it says "completed", QEMU still refuses. */
	while (snapshot && !talk_order(&talk, "cont", "", -1) && talk_may_go_on(&talk) &&
	       qemu_poll(instance->qemu, MONITOR_POLL_MS * 1000))
		continue;
	return saved ? g_steal_pointer(&snapshot) : NULL;
}

struct instance *snapshot_restore(const struct blueprint *blueprint, const struct region *snapshot)
{
	g_autoptr(Instance) instance = instance_start(blueprint, snapshot, NULL);
	struct talk talk = { instance, g_get_monotonic_time() + LONGEST_WAIT_US };

	return instance && talk_order(&talk, "qmp_capabilities", "", -1) &&
			       await_migration(&talk) && talk_order(&talk, "cont", "", -1)
		       ? g_steal_pointer(&instance)
		       : NULL;
}
