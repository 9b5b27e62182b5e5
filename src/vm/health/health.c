#include "vm/health/health.h"

#include "crash/parse/scan.h"
#include "vm/transport/agent.h"

#define ANSWER_US (2 * G_TIME_SPAN_SECOND)
#define REPORT_PAUSE_US (1 * G_TIME_SPAN_SECOND)
#define LONGEST_REPORT_US (20 * G_TIME_SPAN_SECOND)
#define DETECTORS_US (25 * G_TIME_SPAN_SECOND) /* by then it has reported a lockup or RCU stall */
#define LISTEN_US 5000
#define MOST_LOG_PIECES 32

static bool is_complete(const struct console *console)
{
	g_autoptr(Report) report = report_find(console->text->str + console->noise_length);

	return report && report->complete;
}

/* Until the report is complete, the console falls silent, or QEMU ends. */
static void read_until_complete(struct instance *instance, struct console *console)
{
	int64_t started = instance_now(instance), now = started, heard_at = started;
	GString *output = qemu_output(instance->qemu);
	bool complete = is_complete(console);

	/* Even a run that is told to stop waits a little: half a report has another title. */
	while (!complete && now - heard_at < REPORT_PAUSE_US &&
	       now - started <
		       (g_atomic_int_get(instance->stop) ? REPORT_PAUSE_US : LONGEST_REPORT_US) &&
	       qemu_poll(instance->qemu, 0)) {
		size_t length = console->text->len;

		console_take(console, output, false);
		now = instance_now(instance);
		if (console->text->len != length) {
			heard_at = now;
			complete = is_complete(console);
		}
		g_usleep(LISTEN_US);
	}
}

/*
 * A program can write to the console, or have the kernel quote it across a line break. It cannot
 * start a record of the kernel's log. A kernel that will not show its log is in trouble anyway.
 */
static bool kernel_denies_report(struct instance *instance)
{
	for (int i = 0; i < MOST_LOG_PIECES; i++) {
		g_autofree char *log = NULL;

		if (!agent_consult(instance, WIRE_KERNEL_LOG, ANSWER_US, &log) || !log ||
		    report_starts_in(log))
			return false;
		if (!*log)
			return true;
	}
	return false;
}

void health_await_report(struct instance *instance, struct console *console)
{
	read_until_complete(instance, console);
	if (kernel_denies_report(instance))
		console_dismiss(console);
	else
		console_take(console, qemu_output(instance->qemu), true);
}

/* Nothing can mask it, and the kernel's arguments make it panic with the stack that it stopped. */
static bool send_nmi(struct instance *instance, struct console *console)
{
	struct talk talk = { instance->monitor, g_get_monotonic_time() + LONGEST_REPORT_US };
	bool sent = talk_order(&talk, "inject-nmi", "", NULL);

	if (sent)
		read_until_complete(instance, console);
	console_take(console, qemu_output(instance->qemu), true);
	return sent;
}

static void await_detectors(struct instance *instance, struct console *console)
{
	int64_t end = instance_now(instance) + DETECTORS_US;

	while (!console->reporting && instance_now(instance) < end &&
	       !g_atomic_int_get(instance->stop) && qemu_poll(instance->qemu, LISTEN_US))
		console_take(console, qemu_output(instance->qemu), false);
}

bool health_ask_stacks(struct instance *instance, struct console *console)
{
	g_autofree char *stacks = NULL;
	bool answered = agent_consult(instance, WIRE_STUCK_STACKS, ANSWER_US, &stacks);

	/* A task that is running has no stack to read, and an NMI reaches only one processor. */
	if (stacks && !*stacks)
		await_detectors(instance, console);

	/* If the kernel has reported the hang itself, its report says more than ours. */
	console_take(console, qemu_output(instance->qemu), true);
	if (console->reporting) {
		read_until_complete(instance, console);
	} else if (stacks && *stacks) {
		console_report(console, "a worker cannot be killed\n%s", stacks);
	} else if (stacks || !answered) {
		console_report(console, stacks ? "a worker cannot be killed"
					       : "the kernel stopped answering");
		return !send_nmi(instance, console) || answered;
	}
	return true;
}
