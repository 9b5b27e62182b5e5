#include "vm/qemu/detect.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "vm/qemu/payload.h"
#include "vm/qemu/qemu.h"

#include <string.h>

#define COUNTING_US (2 * G_USEC_PER_SEC)
#define LONGEST_START_US (20 * G_USEC_PER_SEC)

static bool run_to_end(struct qemu *qemu, int64_t limit_us, int expected_status, GError **err)
{
	int64_t deadline = g_get_monotonic_time() + limit_us;

	if (!qemu_start(qemu, err))
		return false;
	while (qemu_poll(qemu, 10000))
		if (g_get_monotonic_time() > deadline)
			return fail(err, FAILURE_CANNOT_RUN,
				    "a trial start of QEMU did not finish");
	if (qemu_exit_status(qemu) == expected_status)
		return true;
	g_autofree char *complaint = qemu_complaint(qemu);
	return fail(err, FAILURE_CANNOT_RUN, "%s",
		    complaint ? complaint : "a trial start of QEMU failed");
}

static bool run_firmware(struct qemu *qemu, enum accel accel, bool counts, int64_t limit_us,
			 GError **err)
{
	const struct arch_firmware *firmware = &arch_info.qemu.firmware;
	size_t skipped = counts ? 0 : firmware->counting_size;
	g_autoptr(Region) rom = region_new(firmware->rom_size, err);

	if (!rom)
		return false;
	memcpy((char *)rom->memory + firmware->entry_offset, firmware->code + skipped,
	       firmware->code_size - skipped);
	qemu_add(qemu, "-accel", "%s", accel_names[accel]);
	qemu_add(qemu, "-m", "16");
	qemu_add(qemu, "-bios", REGION_PATH, qemu_pass(qemu, rom->fd));
	qemu_add(qemu, "-device", "%s", firmware->exit_device);
	return run_to_end(qemu, limit_us, firmware->exit_status, err);
}

char *detect_version(GError **err)
{
	g_autoptr(Qemu) qemu = qemu_new();

	qemu_add(qemu, "-version", NULL);
	if (!run_to_end(qemu, LONGEST_START_US, 0, err))
		return NULL;
	return g_strndup(qemu_output(qemu)->str, strcspn(qemu_output(qemu)->str, "\n"));
}

static bool start_and_exit(struct qemu *qemu, enum accel accel, GError **err)
{
	return run_firmware(qemu, accel, false, LONGEST_START_US, err);
}

/*
 * Some /dev/kvm nodes open and make a machine, but only interpret a guest's kernel mode, and fail
 * on a real kernel. Hardware ends the firmware's count in milliseconds; they take many seconds.
 */
bool detect_accel(enum accel accel, GError **err)
{
	g_autoptr(Qemu) idle = qemu_new(), counting = qemu_new();
	int64_t started_at = g_get_monotonic_time();

	if (accel == ACCEL_KVM && !arch_has_virtualisation())
		return fail(err, FAILURE_CANNOT_RUN,
			    "this processor offers no hardware virtualisation");
	if (!start_and_exit(idle, accel, err))
		return false;
	/* On a slow or busy machine, QEMU's own start must not be taken for slow counting. */
	int64_t limit_us = COUNTING_US + 2 * (g_get_monotonic_time() - started_at);
	return accel == ACCEL_TCG || run_firmware(counting, accel, true, limit_us, NULL) ||
	       fail(err, FAILURE_CANNOT_RUN, "/dev/kvm runs a guest's kernel mode far too slowly");
}

bool detect_ivshmem(GError **err)
{
	g_autoptr(Qemu) qemu = qemu_new();

	qemu_add(qemu, "-object", "memory-backend-ram,id=rings,size=1M");
	qemu_add(qemu, "-device", "ivshmem-plain,memdev=rings");
	if (start_and_exit(qemu, ACCEL_TCG, err))
		return true;
	g_prefix_error(err, "guests need a QEMU that was built with ivshmem, as Fedora's is: ");
	return false;
}

static bool loads(const struct region *plugin, GError **err)
{
	g_autoptr(Qemu) qemu = qemu_new();

	qemu_add(qemu, "-plugin", REGION_PATH, qemu_pass(qemu, plugin->fd));
	return start_and_exit(qemu, ACCEL_TCG, err);
}

struct region *detect_plugin(enum plugin which, GError **err)
{
	g_autoptr(GError) cause = NULL;

	for (unsigned i = 0; i < payload_build_count(); i++) {
		g_autoptr(Region) plugin = payload_plugin(which, i, err);

		g_clear_error(&cause);
		if (!plugin || loads(plugin, &cause))
			return g_steal_pointer(&plugin);
	}

	g_autofree char *version = detect_version(NULL);
	return fail_null(err, FAILURE_CANNOT_RUN,
			 "%s does not load the coverage plugin, which knows QEMU 7.2 to 11.1: %s",
			 version ?: "QEMU", cause ? cause->message : "");
}
