#include "vm/qemu/detect.h"

#include "base/failure.h"
#include "vm/qemu/payload.h"
#include "vm/qemu/qemu.h"

#include <cpuid.h>
#include <stdint.h>
#include <string.h>

#define FIRMWARE_SIZE 65536
#define RESET_VECTOR 0xfff0
#define FIRMWARE_EXIT_STATUS 85 /* isa-debug-exit doubles the value written, and adds one */
#define COUNTING_US (2 * G_USEC_PER_SEC)
#define TRIAL_US (20 * G_USEC_PER_SEC)
#define CPUID_VMX (1 << 5)
#define CPUID_SVM (1 << 2)

/*
 * Some /dev/kvm nodes open and make a machine, but only interpret a guest's kernel mode, and
 * fail on a real kernel. Hardware ends this loop in milliseconds; they take many seconds.
 */
static const uint8_t counting_firmware[] = {
	0x66, 0xb9, 0x00, 0x00, 0x00, 0x02, /* mov $0x2000000, %ecx */
	0x66, 0x49,                         /* 1: dec %ecx */
	0x75, 0xfc,                         /* jnz 1b */
	0xb0, 0x2a,                         /* mov $42, %al */
	0xe6, 0xf4,                         /* out %al, $0xf4 */
	0xf4,                               /* hlt */
};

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

static bool run_firmware(struct qemu *qemu, const uint8_t *code, size_t size, int64_t limit_us,
			 GError **err)
{
	g_autoptr(Region) firmware = region_new(FIRMWARE_SIZE, err);

	if (!firmware)
		return false;
	memcpy((char *)firmware->memory + RESET_VECTOR, code, size);
	qemu_add(qemu, "-m", "16");
	qemu_add(qemu, "-bios", REGION_PATH, qemu_pass(qemu, firmware->fd));
	qemu_add(qemu, "-device", "isa-debug-exit,iobase=0xf4");
	return run_to_end(qemu, limit_us, FIRMWARE_EXIT_STATUS, err);
}

char *detect_version(GError **err)
{
	g_autoptr(Qemu) qemu = qemu_new();

	qemu_add(qemu, "-version", NULL);
	if (!run_to_end(qemu, TRIAL_US, 0, err))
		return NULL;
	return g_strndup(qemu_output(qemu)->str, strcspn(qemu_output(qemu)->str, "\n"));
}

static bool cpuid_has(unsigned leaf, unsigned ecx_bit)
{
	unsigned eax, ebx, ecx, edx;

	return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) && ecx & ecx_bit;
}

static bool start_and_exit(struct qemu *qemu, enum accel accel, GError **err)
{
	const size_t exit_code_size = 5; /* the firmware's last three instructions */

	qemu_add(qemu, "-accel", "%s", accel_names[accel]);
	return run_firmware(qemu, counting_firmware + sizeof(counting_firmware) - exit_code_size,
			    exit_code_size, TRIAL_US, err);
}

bool detect_accel(enum accel accel, GError **err)
{
	g_autoptr(Qemu) idle = qemu_new(), counting = qemu_new();
	int64_t started_at = g_get_monotonic_time();

	if (accel == ACCEL_KVM && !cpuid_has(1, CPUID_VMX) && !cpuid_has(0x80000001, CPUID_SVM))
		return fail(err, FAILURE_CANNOT_RUN,
			    "this processor offers no hardware virtualisation");
	if (!start_and_exit(idle, accel, err))
		return false;
	/* On a slow or busy machine, QEMU's own start must not be taken for slow counting. */
	int64_t limit_us = COUNTING_US + 2 * (g_get_monotonic_time() - started_at);
	qemu_add(counting, "-accel", "%s", accel_names[accel]);
	return accel == ACCEL_TCG ||
	       run_firmware(counting, counting_firmware, sizeof(counting_firmware), limit_us,
			    NULL) ||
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

struct region *detect_plugin(GError **err)
{
	g_autoptr(GError) cause = NULL;

	for (unsigned i = 0; i < payload_plugin_count(); i++) {
		g_autoptr(Region) plugin = payload_plugin(i, err);

		g_clear_error(&cause);
		if (!plugin || loads(plugin, &cause))
			return g_steal_pointer(&plugin);
	}

	g_autofree char *version = detect_version(NULL);
	return fail_null(err, FAILURE_CANNOT_RUN,
			 "%s does not load the coverage plugin, which knows QEMU 7.2 to 11.1: %s",
			 version ?: "QEMU", cause ? cause->message : "");
}
