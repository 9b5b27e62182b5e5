#include "vm/qemu/snapshot.h"

#include "base/autoclose.h"
#include "base/failure.h"

#include <fcntl.h>
#include <string.h>

#define LONGEST_WAIT_US (60 * G_TIME_SPAN_SECOND)

/*
 * How QEMU is told of the snapshot's file. It knows "file:" from 8.2, and from 11.0 it takes only
 * a socket or a pipe for "fd:".
 */
static bool takes_file(const struct instance_spec *spec)
{
	const char *number = strpbrk(spec->qemu_version, G_CSET_DIGITS);

	return number && g_ascii_strtoull(number, NULL, 10) >= 9;
}

static bool await_migration(const struct talk *talk, GError **err)
{
	while (talk_may_go_on(talk)) {
		json_auto_t *result = talk_call(talk, "query-migrate", "", -1, err);
		const char *status = json_string_value(json_object_get(result, "status"));

		if (!result)
			return false;
		if (!g_strcmp0(status, "failed"))
			return fail(err, FAILURE_CANNOT_RUN, "%s",
				    json_string_value(json_object_get(result, "error-desc"))
					    ?: "the migration failed");
		if (!g_strcmp0(status, "completed"))
			return true;
		g_usleep(MONITOR_POLL_MS * G_TIME_SPAN_MILLISECOND);
	}
	return fail(err, FAILURE_CANNOT_RUN, "the migration did not finish");
}

static bool migrate_to_file(const struct talk *talk, int fd, GError **err)
{
	json_auto_t *added = talk_call(talk, "add-fd", "", fd, err);
	g_autofree char *uri =
		g_strdup_printf("\"uri\": \"file:" REGION_PATH "\"",
				(int)json_integer_value(json_object_get(added, "fd")));

	return added && talk_order(talk, "migrate", uri, err);
}

static bool migrate_to_fd(const struct talk *talk, int fd, GError **err)
{
	json_auto_t *named = talk_call(talk, "getfd", "\"fdname\": \"snapshot\"", fd, err);

	return named && talk_order(talk, "migrate", "\"uri\": \"fd:snapshot\"", err);
}

static bool migrate(const struct instance_spec *spec, const struct talk *talk, int fd, GError **err)
{
	return talk_order(talk, "migrate-set-parameters", "\"max-bandwidth\": 1000000000000",
			  err) &&
	       talk_order(talk, "stop", "", err) &&
	       (takes_file(spec) ? migrate_to_file : migrate_to_fd)(talk, fd, err) &&
	       await_migration(talk, err);
}

/* While the guest is stopped. */
static bool save_checks(struct saved_checks *saved, const struct instance *instance, GError **err)
{
	if (!instance->checks || wire_load(&instance->checks->state) != WIRE_PLUGIN_ON)
		return true;
	saved->checks = g_memdup2(instance->checks, sizeof(*instance->checks));
	return (saved->heap = region_new_with(instance->heap_region->memory, WIRE_HEAP_SIZE, err));
}

struct region *snapshot_save(struct instance_spec *spec, struct instance *instance, GError **err)
{
	struct talk talk = { instance->monitor, g_get_monotonic_time() + LONGEST_WAIT_US };
	struct region *snapshot = region_new(0, err);

	if (snapshot && (!migrate(spec, &talk, snapshot->fd, err) ||
			 !save_checks(&spec->saved_checks, instance, err)))
		g_clear_pointer(&snapshot, region_free);
	/* For a moment after it says "completed", QEMU still refuses. */
	talk.deadline = g_get_monotonic_time() + LONGEST_WAIT_US;
	while (!talk_order(&talk, "cont", "", NULL) && talk_may_go_on(&talk) &&
	       qemu_poll(instance->qemu, MONITOR_POLL_MS * 1000))
		continue;
	return snapshot;
}

/* QEMU ends if it cannot load a guest, and then the cause is among its last words. */
static void take_complaint(struct instance *instance, GError **err)
{
	qemu_poll(instance->qemu, MONITOR_POLL_MS * 1000);
	g_autofree char *complaint = qemu_complaint(instance->qemu);

	if (complaint)
		g_prefix_error(err, "%s; ", complaint);
}

struct instance *snapshot_restore(const struct instance_spec *spec, const struct region *snapshot,
				  const char *console, GError **err)
{
	/* Opened anew, since guests that restore together cannot share a file offset. */
	g_autofree char *path = g_strdup_printf(REGION_PATH, snapshot->fd);
	autoclose int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return fail_null(err, FAILURE_CANNOT_RUN, "%s: %s", path, g_strerror(errno));
	g_autofree char *uri =
		g_strdup_printf(takes_file(spec) ? "file:" REGION_PATH : "fd:%d", fd);
	g_autoptr(Instance) instance = instance_start(spec, &(struct incoming){ uri, fd }, err);
	if (!instance)
		return NULL;
	struct talk talk = { instance->monitor, g_get_monotonic_time() + LONGEST_WAIT_US };
	if (await_migration(&talk, err) && talk_order(&talk, "cont", "", err)) {
		g_string_prepend(qemu_output(instance->qemu), console);
		return g_steal_pointer(&instance);
	}
	take_complaint(instance, err);
	return NULL;
}
