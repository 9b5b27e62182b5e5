#include "vm/qemu/instance.h"

#include "arch/arch.h"
#include "base/autoclose.h"
#include "base/failure.h"
#include "base/text/printable.h"

#include <string.h>
#include <sys/socket.h>

#define POLL_US 500
#define LONGEST_SILENCE_S 45
#define LONGEST_WAIT_S 600

/* What a console says of a failed start. The first row that matches decides. */
static const struct symptom {
	const char *pattern, *cause; /* the cause may refer to the pattern's groups */
} symptoms[] = {
	/* The kernel then drops the arguments after "--", by which the agent knows its guest. */
	{ "Booting kernel: (`.*' (invalid|too large) for parameter `.*')",
	  "the kernel says \\1; correct that in --append" },
	{ WIRE_AGENT_PREFIX "(.*)", "\\1 (see `trapline kernel config`)" },
	{ "Out of memory|deadlocked on memory|Initramfs unpacking failed",
	  "it ran out of memory; raise --memory" },
	{ "Unable to mount root fs",
	  "the kernel did not unpack the initramfs; it needs CONFIG_BLK_DEV_INITRD=y" },
	{ "Failed to execute /init|No working init found",
	  "the kernel cannot run the agent; it needs CONFIG_BINFMT_ELF=y" },
	{ "(?s)((BUG|Oops|Kernel panic)[^\\n]*)(.*?RIP: \\w+(:\\S+))?", "\\1\\4" },
	{ "(\\S.*)\\s*\\z", "its last line was \"\\1\"" },
};

/* A PCI window is a power of two. Whether the kernel has KCOV is not known yet. */
static size_t shared_size(unsigned workers)
{
	struct wire_start largest = { .result_ring_size = INSTANCE_KCOV_RING_SIZE };

	return (size_t)1 << g_bit_storage(wire_lane_offset(&largest, workers) - 1);
}

static void add_words(struct qemu *qemu, const char *const *words)
{
	for (; words && *words; words++)
		qemu_add(qemu, *words, NULL);
}

static void add_machine(struct instance *instance, const struct instance_spec *spec)
{
	const struct guest_options *options = spec->options;
	g_autofree char *command_line = guest_options_command_line(options, spec->accel);
	struct qemu *qemu = instance->qemu;
	int shared = qemu_pass(qemu, instance->shared_region->fd);

	qemu_add(qemu, "-accel", "%s", accel_names[spec->accel]);
	add_words(qemu, spec->accel == ACCEL_TCG ? arch_info.qemu.tcg_arguments
						 : arch_info.qemu.kvm_arguments);
	qemu_add(qemu, "-smp", "%u", options->cpus);
	qemu_add(qemu, "-m", "%u", options->memory_mib);
	qemu_add(qemu, "-serial", "stdio");
	qemu_add(qemu, "-kernel", REGION_PATH, qemu_pass(qemu, spec->kernel->fd));
	qemu_add(qemu, "-initrd", REGION_PATH, qemu_pass(qemu, spec->initramfs->fd));
	qemu_add(qemu, "-append", "%s", command_line);
	qemu_add(qemu, "-object",
		 "memory-backend-file,id=rings,share=on,size=%zu,mem-path=" REGION_PATH,
		 instance->shared_region->size, shared);
	/* Only a master's memory goes into a snapshot. */
	qemu_add(qemu, "-device", "ivshmem-plain,memdev=rings,master=on");
	if (spec->plugin)
		qemu_add(qemu, "-plugin", REGION_PATH ",guest=%d,host=%d,filter=%d",
			 qemu_pass(qemu, spec->plugin->fd), shared,
			 qemu_pass(qemu, instance->plugin_region->fd),
			 qemu_pass(qemu, spec->filter->fd));
	/* What a guest writes to a disk goes to a temporary file, and not to the user's image. */
	qemu_add(qemu, "-snapshot", NULL);
	/* Last, so that a -cpu of the user's replaces ours. */
	add_words(qemu, (const char *const *)options->qemu_args);
}

static bool add_checks(struct instance *instance, const struct instance_spec *spec,
		       const struct saved_checks *saved, GError **err)
{
	struct qemu *qemu = instance->qemu;

	if (!(instance->checks_region = region_new(sizeof(struct wire_checks), err)) ||
	    (!saved->heap && !(instance->heap_region = region_new(WIRE_HEAP_SIZE, err))))
		return false;
	instance->checks = instance->checks_region->memory;
	if (saved->checks)
		*instance->checks = *saved->checks;
	qemu_add(qemu, "-plugin", REGION_PATH ",host=%d,heap=%d",
		 qemu_pass(qemu, spec->checks_plugin->fd),
		 qemu_pass(qemu, instance->checks_region->fd),
		 qemu_pass(qemu, (saved->heap ?: instance->heap_region)->fd));
	return true;
}

struct instance *instance_start(const struct instance_spec *spec, const struct incoming *incoming,
				GError **err)
{
	g_autoptr(Instance) instance = g_new0(struct instance, 1);
	int sockets[2] = { -1, -1 };

	int paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets);
	autoclose int their_monitor = sockets[1];
	if (paired)
		return fail_null(err, FAILURE_CANNOT_RUN, "socketpair: %s", g_strerror(errno));
	instance->monitor = monitor_new(sockets[0], spec->stop);
	instance->stop = spec->stop;
	if (!(instance->shared_region = region_new(shared_size(spec->options->workers), err)) ||
	    !(instance->plugin_region = region_new(sizeof(struct wire_plugin), err)))
		return NULL;
	instance->plugin = instance->plugin_region->memory;
	instance->shared = instance->shared_region->memory;
	instance->shared->magic = WIRE_MAGIC;

	struct qemu *qemu = instance->qemu = qemu_new();
	if (spec->checks_plugin &&
	    !add_checks(instance, spec,
			incoming ? &spec->saved_checks : &(struct saved_checks){ 0 }, err))
		return NULL;
	add_machine(instance, spec);
	qemu_add(qemu, "-chardev", "socket,id=trapline,fd=%d", qemu_pass(qemu, their_monitor));
	qemu_add(qemu, "-mon", "chardev=trapline,mode=control");
	if (incoming) {
		qemu_pass(qemu, incoming->fd);
		qemu_add(qemu, "-incoming", "%s", incoming->uri);
	}
	if (!qemu_start(qemu, err))
		return NULL;
	instance->steal = steal_new(qemu, instance->monitor);
	return g_steal_pointer(&instance);
}

void instance_free(struct instance *instance)
{
	if (!instance)
		return;
	qemu_free(instance->qemu);
	region_free(instance->shared_region);
	region_free(instance->plugin_region);
	region_free(instance->checks_region);
	region_free(instance->heap_region);
	steal_free(instance->steal);
	monitor_free(instance->monitor);
	g_free(instance);
}

static char *likely_cause(struct instance *instance)
{
	const GString *output = qemu_output(instance->qemu);
	g_autofree char *console = printable_new(output->str, output->len);
	char *cause = qemu_complaint(instance->qemu);

	for (size_t i = 0; !cause && i < G_N_ELEMENTS(symptoms); i++) {
		const struct symptom *row = &symptoms[i];
		g_autoptr(GRegex) regex = g_regex_new(row->pattern, 0, 0, NULL);
		g_autoptr(GMatchInfo) match = NULL;

		if (g_regex_match(regex, console, 0, &match))
			cause = g_match_info_expand_references(match, row->cause, NULL);
	}
	return cause
		       ?: g_strdup_printf(
				  "the kernel printed nothing; it needs %s and CONFIG_PRINTK=y "
				  "(see `trapline kernel config`), and enough --memory",
				  arch_info.boot.console_needs);
}

bool instance_await(struct instance *instance, const uint32_t *word, uint32_t value,
		    const char *during, GError **err)
{
	const GString *output = qemu_output(instance->qemu);
	int64_t started = g_get_monotonic_time(), heard_at = instance_now(instance);
	const char *fate = NULL;

	while (!fate) {
		size_t length = output->len;

		if (wire_load(word) == value)
			return true;
		if (g_atomic_int_get(instance->stop))
			return fail(err, FAILURE_CANCELLED, "stopped %s", during);
		bool alive = qemu_poll(instance->qemu, POLL_US);
		int64_t now = instance_now(instance);

		/* The serial port writes a byte at a time: let some gather. */
		if (output->len != length) {
			heard_at = now;
			g_usleep(POLL_US);
		}
		if (!alive)
			fate = "ended";
		else if (now - heard_at > LONGEST_SILENCE_S * G_TIME_SPAN_SECOND ||
			 g_get_monotonic_time() - started > LONGEST_WAIT_S * G_TIME_SPAN_SECOND)
			fate = "hung";
	}
	g_autofree char *cause = likely_cause(instance);
	return fail(err, FAILURE_CANNOT_RUN, "the guest %s %s: %s", fate, during, cause);
}
