#include "vm/guest.h"

#include "base/failure.h"
#include "crash/parse/scan.h"
#include "prog/csource/source.h"
#include "vm/checks/findings.h"
#include "vm/checks/kmemleak.h"
#include "vm/health/disk_oracle.h"
#include "vm/health/health.h"
#include "vm/health/oom.h"
#include "vm/health/oracle.h"
#include "vm/options/taint.h"
#include "vm/transport/agent.h"
#include "vm/transport/watches.h"

#include <string.h>

#define SMALL_RING_SIZE (64u << 10)
#define START_TRIES 3

/* Each look of the agent's costs the emulator two address-space switches. */
#define FUZZING_LOOK_MS 500
#define REPLAY_LOOK_MS 25

/* Both are well over the time after which the agent ends a stuck worker by itself. */
#define HUNG_AFTER_US (15 * G_TIME_SPAN_SECOND)
#define IMPATIENT_US (4 * G_TIME_SPAN_SECOND)

/* A held processor goes on after so long, if the other one cannot finish its call. */
#define FUZZING_HOLD_MS 50
#define REPLAY_HOLD_MS 1000

/* The rest are searched as they leave the quarantine, which may be many programs later. */
#define FUZZING_RECHECKED 32

/* What the kernel reports when some time has gone by with no progress. */
#define STALL "\\bstall|lockup|LOCKUP|hung.task|blocked for more|starved"

struct guest {
	struct instance *instance;
	struct machine *machine;
	struct lanes *lanes;
	struct console console;
	GHashTable *first_answers; /* for the oracle */
	uint32_t fatal_taint;      /* without the flags that it had at its start */
	const char *title;
	bool has_passed_over_stall, is_debugged, is_impatient, replays;
	bool was_starved;         /* just before the last poll */
	bool has_racing_emulator; /* one thread may translate code while another patches it */

	int64_t hung_after_us;
	int64_t stolen_us, excused_us; /* from QEMU: in all, and since a result was due */
	int64_t file_due;              /* 0 with no file */

	struct report *report;
	const struct job *faulted_job;
	size_t faulted_call;
};

static struct lanes_memory memory_for(struct machine *machine, const struct instance *instance,
				      const struct guest_plan *plan)
{
	const struct machine_facts *facts = machine_facts(machine);
	bool use_kcov = !plan->replays && facts->coverage == COVERAGE_KCOV && !facts->uses_plugin;

	return (struct lanes_memory){
		.shared = instance->shared,
		.start = { .sandbox = machine_spec(machine)->options->sandbox,
			   .lane_count = machine_spec(machine)->options->workers,
			   .result_ring_size = use_kcov ? INSTANCE_KCOV_RING_SIZE : SMALL_RING_SIZE,
			   .use_kcov = use_kcov,
			   .checks = facts->emulated_checks,
			   .look_ms = plan->replays ? REPLAY_LOOK_MS : FUZZING_LOOK_MS,
			   .file_ms = plan->file ? plan->file_ms : 0 },
		.plugin = instance->plugin,
		.filter = machine_filter(machine),
	};
}

static bool attach_watches(struct instance *instance, const struct guest_plan *plan,
			   struct lanes_memory *memory, GError **err)
{
	for (size_t i = 0; plan->watches && i < plan->watches->len; i++) {
		const struct watch *watch = plan->watches->pdata[i];
		g_autoptr(GError) cause = NULL;

		if (watch_attach(instance, watch, i, memory->start.lane_count, &cause)) {
			memory->field_counts[i] = watch->fields->len;
		} else if (!plan->watches_are_optional || cause->code != FAILURE_INPUT) {
			g_propagate_error(err, g_steal_pointer(&cause));
			return false;
		}
	}
	return true;
}

static bool wants_leaks(const char *title)
{
	return !title || findings_check_of(title) == WIRE_CHECK_LEAKS;
}

static void begin_checks(struct machine *machine, struct wire_checks *checks,
			 const struct guest_plan *plan)
{
	if (plan->is_unchecked)
		wire_store(&checks->enabled, 0);
	if (!wants_leaks(plan->title))
		wire_store(&checks->enabled, checks->enabled & ~WIRE_CHECK_LEAKS);
	if (!plan->replays)
		checks->known_sites = machine_known_leaks(machine);
	checks->hold_ms = plan->replays ? REPLAY_HOLD_MS : FUZZING_HOLD_MS;
	checks->rechecked = plan->replays ? WIRE_QUARANTINE_SIZE : FUZZING_RECHECKED;
	wire_store(&checks->has_workers, true);
	wire_store(&checks->halts, true);
}

static struct guest *start(struct machine *machine, const struct guest_plan *plan, GError **err)
{
	g_autoptr(Guest) guest = g_new0(struct guest, 1);
	struct instance *instance = guest->instance = machine_boot(machine, err);

	if (!instance || (plan->file && !agent_send_file(instance, plan->file, err)))
		return NULL;
	/* Before the plugin comes on and slows the kernel down. */
	struct lanes_memory memory = memory_for(machine, instance, plan);
	if (!attach_watches(instance, plan, &memory, err))
		return NULL;
	if ((!plan->replays || plan->traces) && machine_facts(machine)->uses_plugin) {
		instance->plugin->streams = plan->traces;
		wire_store(&instance->plugin->state, WIRE_PLUGIN_WANTED);
		if (!instance_await(instance, &instance->plugin->state, WIRE_PLUGIN_ON,
				    "before the plugin came on", err))
			return NULL;
	}
	console_start(&guest->console, qemu_output(instance->qemu));
	if (!agent_start_workers(instance, &memory.start, err) ||
	    !findings_can_be_made(instance, err))
		return NULL;
	if (instance->checks)
		begin_checks(machine, instance->checks, plan);
	guest->machine = machine;
	guest->replays = plan->replays;
	guest->title = plan->title;
	guest->is_impatient = plan->impatient;
	taint_parse(machine_spec(machine)->options->taint, &guest->fatal_taint, NULL);
	guest->fatal_taint &= ~wire_load(&instance->shared->first_taint);
	guest->has_racing_emulator = machine_facts(machine)->accel == ACCEL_TCG &&
				     machine_spec(machine)->options->cpus > 1;
	guest->is_debugged = plan->is_debugged;
	guest->lanes = lanes_new(&memory);
	guest->first_answers = oracle_first_answers_new();
	guest->stolen_us = steal_total_us(instance->steal);
	guest->hung_after_us = plan->impatient ? IMPATIENT_US : HUNG_AFTER_US;
	if (plan->file)
		guest->file_due = g_get_monotonic_time() + plan->file_ms * G_TIME_SPAN_MILLISECOND;
	return g_steal_pointer(&guest);
}

/* A kernel that has started once and fails now and then is no reason to end a campaign. */
struct guest *guest_start(struct machine *machine, const struct guest_plan *plan, GError **err)
{
	for (int tries = 1;; tries++) {
		g_autoptr(GError) cause = NULL;
		struct guest *guest = start(machine, plan, &cause);

		if (guest)
			return guest;
		if (tries == START_TRIES || cause->code == FAILURE_INPUT ||
		    g_atomic_int_get(machine_spec(machine)->stop)) {
			g_propagate_error(err, g_steal_pointer(&cause));
			return NULL;
		}
	}
}

void guest_free(struct guest *guest)
{
	if (!guest)
		return;
	lanes_free(guest->lanes);
	instance_free(guest->instance);
	console_clear(&guest->console);
	g_clear_pointer(&guest->first_answers, g_hash_table_unref);
	report_free(guest->report);
	g_free(guest);
}

struct instance *guest_instance(const struct guest *guest)
{
	return guest->instance;
}

struct lanes *guest_lanes(const struct guest *guest)
{
	return guest->lanes;
}

void guest_count_blocks(struct guest *guest)
{
	wire_store(&guest->instance->plugin->by_blocks, true);
}

void guest_retranslate(struct guest *guest)
{
	wire_store(&guest->instance->plugin->state, WIRE_PLUGIN_WANTED);
}

bool guest_file_ended(const struct guest *guest, int *status)
{
	const struct wire_file_end *end = &guest->instance->shared->file_end;
	bool ended = guest->file_due && wire_load(&end->ended);

	*status = wire_load(&end->status);
	return ended;
}

static void report_finding(struct guest *guest, const struct finding *finding)
{
	g_auto(GStrv) lines = g_strsplit(g_strchomp(finding->detail), "\n", -1);
	g_autofree char *detail = g_strjoinv("\n  ", lines);

	console_report(&guest->console, "found: %s\n  %s\n", finding->title, detail);
}

static void judge_jobs(struct guest *guest, const GList *link)
{
	for (; link && !guest->console.reporting; link = link->next) {
		g_autoptr(Finding) finding = oracle_judge(guest->first_answers, link->data);

		if (!finding)
			continue;
		report_finding(guest, finding);
		guest->faulted_job = link->data;
		guest->faulted_call = finding->call;
	}
}

static void judge_file(struct guest *guest)
{
	const struct wire_file_end *end = &guest->instance->shared->file_end;
	int status;

	if (!guest_file_ended(guest, &status))
		return;
	/* A guest has no fsck, so the agent sends the image that the file saved. */
	g_autoptr(SentDisk) disk = lanes_take_disk(guest->lanes);
	g_autoptr(Finding) finding = disk_oracle_fsck(disk);
	if (finding)
		report_finding(guest, finding);

	g_autofree char *output = g_strndup(end->output, sizeof(end->output));
	const char *line = strstr(output, SOURCE_FOUND_PREFIX);
	if (line && status)
		console_report(&guest->console, "%.*s\n  The C reproducer's own check failed.\n",
			       (int)strcspn(line, "\n"), line);
}

/* A report goes with most taints, and says more. This is for those that come without one. */
static void judge_taint(struct guest *guest, uint32_t taint)
{
	if (!(taint & guest->fatal_taint) || guest->console.reporting)
		return;
	g_autofree char *names = taint_names(taint & guest->fatal_taint);
	console_report(&guest->console,
		       "found: kernel tainted with %s\n  The kernel printed no report.\n", names);
}

int64_t guest_overdue_us(struct guest *guest)
{
	int64_t stolen_us = steal_total_us(guest->instance->steal);
	int status;
	int64_t overdue = guest->file_due && !guest_file_ended(guest, &status)
				  ? g_get_monotonic_time() - guest->file_due
				  : lanes_silence_us(guest->lanes);

	/* What is stolen from a file before it is due puts that off. */
	if (guest->file_due)
		guest->file_due += stolen_us - guest->stolen_us;
	else
		guest->excused_us = MIN(guest->excused_us + stolen_us - guest->stolen_us, overdue);
	guest->stolen_us = stolen_us;
	return overdue - guest->excused_us;
}

/* GUEST_REPORTED if the report shows a fault of the kernel's; else what it does show. */
static enum guest_state classify_report(struct guest *guest, struct report *report)
{
	if (guest->has_racing_emulator && report_is_lone_breakpoint(report))
		return GUEST_MISLED;
	if (report->killed_init)
		return GUEST_LOST_AGENT;
	if (guest->was_starved && g_regex_match_simple(STALL, report->kind, 0, 0))
		return GUEST_STARVED;
	if (!report->is_out_of_memory)
		return GUEST_REPORTED;

	g_autofree char *leak =
		oom_find_leak(guest_console_since_boot(guest), &guest->instance->shared->memory);
	if (!leak)
		return GUEST_FILLED;
	g_autofree char *text = report->text;
	report->text = g_strconcat(text, "\n", leak, NULL);
	return GUEST_REPORTED;
}

/* The report that the console has, if any, decides over @otherwise. */
static enum guest_state conclude(struct guest *guest, enum guest_state otherwise)
{
	struct console *console = &guest->console;
	g_autoptr(Report) report = console->reporting || otherwise != GUEST_RUNNING
					   ? report_find(console->text->str + console->noise_length)
					   : NULL;
	enum guest_state state = report ? classify_report(guest, report) : otherwise;

	if (state == GUEST_REPORTED) {
		GString *text = g_string_new(report->text);

		findings_add_causes(guest->instance, machine_facts(guest->machine)->symbols, text);
		g_free(report->text);
		report->text = g_string_free(text, false);
		guest->report = g_steal_pointer(&report);
		return state;
	}
	/* If the stall is a true one, the watchdog will see it, by a clock that is fair. */
	if (state == GUEST_STARVED && otherwise == GUEST_RUNNING) {
		guest->has_passed_over_stall = true;
		guest->fatal_taint &= ~TAINT_SOFTLOCKUP;
		console_dismiss(console);
		return GUEST_RUNNING;
	}
	if (console->reporting)
		console_dismiss(console);
	return state;
}

static enum guest_state how_it_ended(const struct guest *guest)
{
	static const enum guest_state states[] = {
		[SHUTDOWN_NONE] = GUEST_ENDED,
		[SHUTDOWN_RESET] = GUEST_RESET,
		[SHUTDOWN_POWER_OFF] = GUEST_POWERED_OFF,
	};

	return states[monitor_shutdown(guest->instance->monitor)];
}

/* It has had its time, so any stall that it reports now is a true one. */
static enum guest_state conclude_hung(struct guest *guest)
{
	guest->was_starved = false;
	bool answers = health_ask_stacks(guest->instance, &guest->console);

	if (!qemu_poll(guest->instance->qemu, 0) && !guest->console.reporting)
		return how_it_ended(guest);
	return conclude(guest, answers || g_atomic_int_get(guest->instance->stop) ? GUEST_HUNG
										  : GUEST_FROZEN);
}

static bool has_other_title(const struct guest *guest, const char *found)
{
	g_autofree char *heading = g_strconcat("found: ", guest->title, "\n", NULL);

	return guest->title && !g_str_has_prefix(found, heading);
}

/* As findings_describe(), but lets the guest go on from a finding that it is not for.
 */
static char *take_finding(struct guest *guest)
{
	struct wire_checks *checks = guest->instance->checks;
	g_autofree char *found =
		findings_describe(guest->instance, machine_facts(guest->machine)->symbols);

	if (!found || !has_other_title(guest, found) ||
	    (checks->finding.kind != WIRE_FOUND_LEAK && !guest->is_impatient))
		return g_steal_pointer(&found);
	wire_add_site(&checks->known_sites, checks->finding.site);
	wire_store(&checks->finding.kind, WIRE_FOUND_NOTHING);
	return NULL;
}

/* The guest has stopped at the fault, and so cannot be asked anything. */
static enum guest_state conclude_checked(struct guest *guest, const char *found)
{
	const struct wire_finding *finding = &guest->instance->checks->finding;

	if (finding->kind == WIRE_FOUND_LEAK && !guest->replays)
		machine_add_leak(guest->machine, finding->site);
	console_report(&guest->console, "%s", found);

	const enum guest_state state = conclude(guest, GUEST_HUNG);
	if (guest->report)
		guest->report->in_call |= finding->in_call;
	return state;
}

enum guest_state guest_poll(struct guest *guest, unsigned us, GQueue *finished)
{
	struct instance *instance = guest->instance;
	const GList *last_before = finished->tail;

	/* In the reverse of the order in which they happen, so that none is seen without its cause.
	 */
	g_usleep(us);
	uint32_t taint = wire_load(&instance->shared->taint);
	g_autofree char *found = take_finding(guest);
	bool alive = qemu_poll(instance->qemu, 0);
	bool intact = lanes_collect(guest->lanes, finished);

	console_take(&guest->console, qemu_output(instance->qemu), !alive);
	guest->was_starved = steal_is_recent(instance->steal);
	if (found)
		return conclude_checked(guest, found);
	if (guest->console.reporting && alive && !guest->is_debugged)
		health_await_report(instance, &guest->console);
	if (!intact || !alive)
		return conclude(guest, intact ? how_it_ended(guest) : GUEST_DAMAGED);
	judge_jobs(guest, last_before ? last_before->next : finished->head);
	judge_file(guest);
	judge_taint(guest, taint);
	if (guest->console.reporting || guest_overdue_us(guest) <= guest->hung_after_us)
		return conclude(guest, GUEST_RUNNING);
	return conclude_hung(guest);
}

enum guest_state guest_settle(struct guest *guest)
{
	g_autofree char *stacks = NULL;
	bool answers =
		agent_consult(guest->instance, WIRE_STUCK_STACKS, guest->hung_after_us, &stacks);
	enum guest_state state = guest_poll(guest, 0, &(GQueue)G_QUEUE_INIT);

	if (state != GUEST_RUNNING)
		return state;
	if (!answers)
		return conclude_hung(guest);
	return guest->has_passed_over_stall ? GUEST_STARVED : GUEST_RUNNING;
}

bool guest_uses_kmemleak(const struct guest *guest)
{
	const struct machine_facts *facts = machine_facts(guest->machine);

	return facts->chosen.checks & ~facts->emulated_checks & WIRE_CHECK_LEAKS &&
	       wants_leaks(guest->title);
}

enum guest_state guest_find_leaks(struct guest *guest)
{
	g_autoptr(GPtrArray) leaks = g_ptr_array_new_with_free_func(g_free);

	if (!guest_uses_kmemleak(guest))
		return GUEST_RUNNING;

	const enum kmemleak_answer answer =
		kmemleak_search(guest->instance, &machine_facts(guest->machine)->chosen, leaks);
	const enum guest_state state = guest_poll(guest, 0, &(GQueue)G_QUEUE_INIT);
	if (state != GUEST_RUNNING || g_atomic_int_get(guest->instance->stop))
		return state;
	if (answer != KMEMLEAK_LISTED)
		return answer == KMEMLEAK_OFF ? GUEST_LOST_KMEMLEAK : conclude_hung(guest);
	for (size_t i = 0; i < leaks->len; i++) {
		const char *found = leaks->pdata[i];
		g_autofree char *heading = g_strndup(found, strcspn(found, "\n"));

		if (guest->replays ? has_other_title(guest, found)
				   : !machine_add_leak(guest->machine, g_str_hash(heading)))
			continue;
		console_report(&guest->console, "%s", found);
		return conclude(guest, GUEST_HUNG);
	}
	return GUEST_RUNNING;
}

void guest_report_silent_death(struct guest *guest, enum guest_state state,
			       const struct syscall *call)
{
	static const char *const kinds[] = {
		[GUEST_RESET] = "unexpected reboot",
		[GUEST_POWERED_OFF] = "unexpected power-off",
		[GUEST_FROZEN] = "hung kernel",
	};
	size_t start = guest->console.text->len;

	console_report(&guest->console, "found: %s%s%s\n  The guest %s.\n", kinds[state],
		       call ? " in " : "", call ? call->name : "", guest_state_text(state));
	guest->report = report_find(guest->console.text->str + start);
	guest->report->in_call = call;
}

int64_t guest_now(const struct guest *guest)
{
	return instance_now(guest->instance);
}

struct report *guest_take_report(struct guest *guest)
{
	return g_steal_pointer(&guest->report);
}

const struct job *guest_faulted_job(const struct guest *guest, size_t *call)
{
	*call = guest->faulted_call;
	return guest->faulted_job;
}

const char *guest_state_text(enum guest_state state)
{
	static const char *const texts[] = {
		[GUEST_RUNNING] = "is running",
		[GUEST_REPORTED] = "crashed",
		[GUEST_ENDED] = "ended without a report",
		[GUEST_RESET] = "reset without a report, as after a triple fault",
		[GUEST_FROZEN] = "hung, and gave no stack to an NMI",
		[GUEST_POWERED_OFF] = "powered off without a report",
		[GUEST_LOST_AGENT] = "lost its first process",
		[GUEST_FILLED] = "ran out of memory, since programs filled it",
		[GUEST_STARVED] =
			"reported a stall, which may only show that QEMU was kept from running",
		[GUEST_LOST_KMEMLEAK] = "turned kmemleak off, as it does when memory runs out",
		[GUEST_DAMAGED] = "wrote rubbish in the shared memory",
		[GUEST_HUNG] = "stopped answering",
		[GUEST_MISLED] = "died of a race in the emulator, which --cpus 1 avoids",
	};

	return texts[state];
}

const char *guest_console(const struct guest *guest)
{
	return guest->console.text->str;
}

const char *guest_console_since_boot(const struct guest *guest)
{
	return guest->console.text->str + guest->console.boot_length;
}
