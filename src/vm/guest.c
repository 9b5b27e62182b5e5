#include "vm/guest.h"

#include "base/printable.h"
#include "crash/report.h"
#include "vm/agent.h"

#include <string.h>

#define SMALL_RING_SIZE (64u << 10)
#define CONSOLE_LIMIT (2 << 20)
#define LONGEST_LINE 4096

/* Well over the time after which the agent ends a stuck worker by itself. */
#define HUNG_AFTER_US (15 * G_TIME_SPAN_SECOND)
#define REPORT_PAUSE_US (1 * G_TIME_SPAN_SECOND)
#define LONGEST_REPORT_US (10 * G_TIME_SPAN_SECOND)

struct guest {
	struct instance *instance;
	struct lanes *lanes;
	GString *console;
	size_t boot_length;
	bool reported;
};

/* Moves QEMU's output to the console: whole lines, or with @rest, all of it. */
static void take_console(struct guest *guest, bool rest)
{
	GString *output = qemu_output(guest->instance->qemu);
	const char *newline = memrchr(output->str, '\n', output->len);
	size_t length = newline ? newline + 1 - output->str : 0;

	if (rest || output->len - length > LONGEST_LINE)
		length = output->len;
	if (!length)
		return;
	g_autofree char *text = printable_new(output->str, length);
	g_string_erase(output, 0, length);

	if (guest->console->len - guest->boot_length > CONSOLE_LIMIT) {
		/* After a report has begun, its start matters more than a flood that follows. */
		if (guest->reported)
			return;
		const char *start = guest->console->str + guest->boot_length;
		g_string_erase(guest->console, guest->boot_length,
			       g_utf8_find_next_char(start + CONSOLE_LIMIT / 2, NULL) - start);
	}
	g_string_append(guest->console, text);
	guest->reported = guest->reported || (guest->lanes && report_starts_in(text));
}

struct guest *guest_start(struct machine *machine, GError **err)
{
	g_autoptr(Guest) guest = g_new0(struct guest, 1);

	guest->console = g_string_new(NULL);
	struct instance *instance = guest->instance = machine_boot(machine, err);
	if (!instance)
		return NULL;

	enum coverage coverage = machine_facts(machine)->coverage;
	struct lanes_memory memory = {
		.shared = instance->shared,
		.start = { .lane_count = machine_spec(machine)->options->workers,
			   .result_ring_size = coverage == COVERAGE_KCOV ? INSTANCE_KCOV_RING_SIZE
									 : SMALL_RING_SIZE,
			   .use_kcov = coverage == COVERAGE_KCOV },
		.plugin = instance->plugin,
		.filter = machine_filter(machine),
	};
	if (coverage == COVERAGE_EMULATOR) {
		wire_store(&instance->plugin->state, WIRE_PLUGIN_WANTED);
		if (!instance_await(instance, &instance->plugin->state, WIRE_PLUGIN_ON,
				    "before the plugin came on", err))
			return NULL;
	}
	if (!agent_start_workers(instance, &memory.start, err))
		return NULL;
	take_console(guest, true);
	guest->boot_length = guest->console->len;
	guest->lanes = lanes_new(&memory);
	return g_steal_pointer(&guest);
}

void guest_free(struct guest *guest)
{
	if (!guest)
		return;
	lanes_free(guest->lanes);
	instance_free(guest->instance);
	g_string_free(guest->console, true);
	g_free(guest);
}

struct lanes *guest_lanes(const struct guest *guest)
{
	return guest->lanes;
}

/* Most reports end with a panic, and so with QEMU's end. The others just stop. */
static void await_end_of_report(struct guest *guest)
{
	int64_t started = g_get_monotonic_time(), now = started, heard_at = started;
	struct qemu *qemu = guest->instance->qemu;

	while (now - heard_at < REPORT_PAUSE_US && now - started < LONGEST_REPORT_US &&
	       !g_atomic_int_get(guest->instance->stop) && qemu_poll(qemu, 10000)) {
		size_t length = guest->console->len;

		g_usleep(1000);
		take_console(guest, false);
		now = g_get_monotonic_time();
		if (guest->console->len != length)
			heard_at = now;
	}
	take_console(guest, true);
}

enum guest_state guest_poll(struct guest *guest, unsigned us, GQueue *finished)
{
	g_usleep(us);
	bool alive = qemu_poll(guest->instance->qemu, 0);
	bool intact = lanes_collect(guest->lanes, finished);

	take_console(guest, !alive);
	if (guest->reported) {
		await_end_of_report(guest);
		if (intact)
			lanes_collect(guest->lanes, finished);
		return GUEST_REPORTED;
	}
	if (!intact)
		return GUEST_DAMAGED;
	if (!alive)
		return GUEST_ENDED;
	return lanes_silence_us(guest->lanes) > HUNG_AFTER_US ? GUEST_HUNG : GUEST_RUNNING;
}

const char *guest_state_text(enum guest_state state)
{
	static const char *const texts[] = {
		[GUEST_RUNNING] = "is running",
		[GUEST_REPORTED] = "crashed",
		[GUEST_ENDED] = "ended without a report",
		[GUEST_DAMAGED] = "wrote rubbish in the shared memory",
		[GUEST_HUNG] = "stopped answering",
	};

	return texts[state];
}

const char *guest_console(const struct guest *guest)
{
	return guest->console->str;
}

const char *guest_console_since_boot(const struct guest *guest)
{
	return guest->console->str + guest->boot_length;
}
