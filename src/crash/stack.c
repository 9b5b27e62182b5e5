#include "crash/stack.h"

#include <string.h>

#define STACK_PLACE "[A-Za-z_][\\w.$]*\\+0x[0-9a-f]+/0x[0-9a-f]+" /* "name.suffix+0x1f/0x40" */
#define ADDRESS "(?:\\[<[0-9a-f]+>\\] +)"
#define NAME "([A-Za-z_]\\w*?)(?:_noprof)?(?:[.$][\\w.$]*)?\\+0x[0-9a-f]+/0x[0-9a-f]"
#define ANY_OF(names) PATTERN("_*(?:" names ")$")
#define FEWEST_REPEATS 4

/* clang-format off */
/* Code that notices, prints or waits, and is never the cause. */
static struct pattern bystander = ANY_OF(
	/* Printing and dying. */
	"dump_stack\\w*|show_(stack|regs|trace\\w*)|sched_show_task|v?panic|nmi_panic|"
	"check_panic_on_warn|warn(_\\w+)?|report_bug|handle_bug|die(_\\w+)?|oops_end|"
	"print_(report|address_description|trailer|bad_pte|\\w+_bug)|stack_trace_\\w+|"
	/* Exceptions and interrupts. */
	"(asm_)?(exc|sysvec)_\\w+|(asm_)?common_interrupt|apic_timer_interrupt|page_fault(_oops)?|"
	"do_(error_)?trap|(do_|handle_)?invalid_op|no_context|bad_area\\w*|"
	"kernelmode_fixup_or_oops|"
	"handle_stack_overflow|(default_)?do_nmi|nmi_\\w+|end_repeat_nmi|unknown_nmi_error|"
	/* Checkers. */
	"\\w*kasan_\\w+|(a|ub|km|m|kc|t)san_\\w+|kfence_\\w+|sanitizer_cov_\\w+|check_kcov_mode|"
	"write_comp_data|check_(memory_region|region_inline|slab_allocation|page_allocation)|"
	"handle_overflow|fortify_\\w+|stack_chk_fail|usercopy_\\w+|"
	"check_(object_size|heap_object|stack_object)|list_(add|del_entry)_valid\\w*|"
	"refcount_\\w+|might_(sleep|resched|fault|alloc)|schedule_(bug|debug)|"
	"check_preemption_disabled|debug_smp_processor_id|this_cpu_preempt_check|"
	"object_err|slab_(err|bug|pad_check)|check_(object|bytes_and_report|slab)|"
	"(alloc|free)_(debug_processing|consistency_checks)|"
	"bad_page|free_page_is_bad\\w*|check_new_page\\w*|"
	"lockdep_\\w+|lock_(acquired?|release|contended|is_held\\w*)|validate_chain|"
	"check_(noncircular|prevs?_add|deadlock|irq_usage|usage\\w*|wait_context)|valid_state|"
	"mark_(lock\\w*|usage|held_locks)|register_lock_class|assign_lock_key|"
	"debug_check_no_\\w+|debug_(print_)?object\\w*|spin_(bug|dump)|trace_hardirqs_\\w+|"
	/* An idle processor. */
	"(pv_)?native_(safe_)?halt|(default|arch_cpu|amd_e400|mwait|poll|intel)_idle(_\\w+)?|"
	"acpi_(safe_halt|idle_\\w+)|cpuidle_\\w+");

/* Code that everything calls. It is blamed only if its caller is not on the stack. */
static struct pattern helper = ANY_OF(
	/* Allocators. */
	"(do_)?k[vz]?(m|c|z|re)alloc(_\\w+)?|kv?free(_sensitive|_const)?|kmem_cache_\\w+|"
	"kmemdup\\w*|kstrn?dup|v?memdup_user\\w*|slab_(alloc|free)\\w*|do_slab_free|"
	"free_to_partial_list|(allocate|new|free|discard)_slab|cache_from_obj|free_large_kmalloc|"
	"v[mz]alloc(_\\w+)?|vfree|(alloc|free|get_free)_(frozen_)?pages?(_\\w+)?|free_unref_\\w+|"
	"get_page_from_freelist|prepare_alloc_pages|folio_(alloc|put)|fs_reclaim_\\w+|"
	/* Locks. */
	"(do_)?raw_(spin|read|write)_\\w+|\\w*queued_(spin|read|write)_\\w*lock\\w*|kvm_wait|"
	"(rt_)?mutex_\\w+|rwsem_\\w+|(percpu_)?(down|up)(_(read|write|common|killable|"
	"interruptible|timeout)\\w*)?|osq_lock|rcu_read_\\w+|preempt_count_\\w+|"
	"local_bh_(en|dis)able\\w*|"
	/* The scheduler, and waiting. */
	"(io_|preempt_)?schedule(_(timeout|preempt|hrtimeout|irq|common|thunk|notrace)\\w*)?|"
	"cond_resched\\w*|context_switch|finish_task_switch|switch_to\\w*|irqentry_exit\\w*|"
	"raw_irqentry_exit_cond_resched|(do_)?wait_for_(common|completion)\\w*|"
	"(prepare_to|finish)_wait\\w*|(out_of_line_)?wait_on_bit\\w*|bit_wait\\w*|"
	"msleep\\w*|usleep_range\\w*|(const_)?[un]?delay|delay_(tsc|loop|halt\\w*)|"
	"flush_work(queue)?|cancel_(delayed_)?work\\w*|synchronize_s?rcu\\w*|"
	/* Copies and strings. */
	"mem(cpy|set|move|cmp|chr)(_\\w+)?|(sized_)?str[nls]?(len|cpy|cmp|cat|chr)|"
	"copy_(from|to)_(user|iter)\\w*|copy_user_\\w+|rep_(movs|stos)_alternative|clear_user|"
	"(get|put)_user_\\w+|strn(cpy_from|len)_user|v?sc?n?printf|string(_nocheck)?|"
	/* Containers and counters. */
	"list_(add|del|move)(_(tail|init|entry|rcu))*|kref_(get|put)|x86_(indirect|return)_\\w+");

/* Where a stack begins. Nothing from here outwards says what went wrong. */
static struct pattern root = ANY_OF(
	"entry_(SYS|INT80)\\w+|do_(fast_)?syscall_\\d+|(x64|ia32)_sys_call|do_int80_\\w+|"
	"ret_from_fork\\w*|kthread|worker_thread|process_one_work|call_timer_fn|rcu_do_batch|"
	"handle_softirqs|do_softirq|do_idle|cpu_startup_entry");

static struct pattern call_entry = ANY_OF(
	"entry_(SYS|INT80)\\w+|do_(fast_)?syscall_\\d+|do_int80_\\w+|asm_int80_\\w+");

/* What runs above one of these has only borrowed the task's stack. */
static struct pattern intruder = ANY_OF(
	"(asm_)?sysvec_\\w+|(asm_)?common_interrupt|apic_timer_interrupt|do_IRQ|"
	"call_timer_fn|run_timer_softirq|hrtimer_run_queues|rcu_do_batch");

static struct pattern watchdog = ANY_OF(
	"update_process_times|tick_(nohz|sched)_\\w+|watchdog_timer_fn|rcu_sched_clock_irq|"
	"watchdog_overflow_callback|unknown_nmi_error|nmi_panic|(default_)?do_nmi|exc_nmi");
/* clang-format on */

/* A frame that the unwinder is not sure of has a question mark. */
static struct pattern sure_frame = PATTERN("\\s*" ADDRESS "?" NAME);
static struct pattern any_frame = PATTERN("\\s*" ADDRESS "?(?:\\? )?" STACK_PLACE);
static struct pattern kernel_rip = PATTERN("RIP: 0010:" ADDRESS "*" NAME);
static struct pattern stack_start = PATTERN("\\s*(?:Call Trace:|<TASK>|\\[<0>\\])");
static struct pattern stack_end = PATTERN("\\s*(?:</TASK>|---\\[ end |Allocated by |Freed by )");

struct frame {
	char *function;
	bool is_rip; /* where an exception or an interrupt came */
};

static void frame_clear(void *data)
{
	g_free(((struct frame *)data)->function);
}

static GArray *frames_new(void)
{
	GArray *frames = g_array_new(false, false, sizeof(struct frame));

	g_array_set_clear_func(frames, frame_clear);
	return frames;
}

static const char *function_at(const GArray *frames, size_t index)
{
	return g_array_index(frames, struct frame, index).function;
}

bool stack_is_frame(const char *line)
{
	return pattern_matches(&any_frame, line);
}

/*
 * A return probe puts its trampoline in place of a caller, and the kernel prints that as the very
 * end of the function before it. Only a call that never returns ends a function, and helpers
 * return.
 */
static bool is_trampoline(const char *line, const GArray *frames)
{
	static struct pattern at_end = PATTERN(".*\\+(0x[0-9a-f]+)/\\1\\b");

	return frames->len && pattern_matches(&at_end, line) &&
	       pattern_matches(&helper, function_at(frames, frames->len - 1));
}

/* The stack of the fault, innermost first. Other stacks, such as a lock's history, come before. */
static GArray *read_stack(char *const *lines)
{
	GArray *frames = frames_new();
	const char *first_rip = NULL;
	bool started = false;

	for (; *lines && !(started && pattern_matches(&stack_end, *lines)); lines++) {
		struct frame frame = { pattern_group(&kernel_rip, *lines), true };

		/* The registers are printed first, and again below the handler's own frames. */
		if (frame.function && first_rip && !strcmp(first_rip, *lines))
			g_array_set_size(frames, 0);
		else if (frame.function && !started && !first_rip)
			first_rip = *lines;
		started = started || pattern_matches(&stack_start, *lines);
		if (!frame.function && started && !is_trampoline(*lines, frames))
			frame = (struct frame){ pattern_group(&sure_frame, *lines), false };
		if (frame.function)
			g_array_append_val(frames, frame);
	}
	return frames;
}

/* Adds the first run of frames in @lines. */
static void read_run(char *const *lines, GArray *frames)
{
	for (; *lines && (!frames->len || stack_is_frame(*lines)); lines++) {
		struct frame frame = { pattern_group(&sure_frame, *lines), false };

		if (frame.function)
			g_array_append_val(frames, frame);
	}
}

/* Drops the frames of each interrupt that only came to look. */
static void drop_watchdog(GArray *frames)
{
	bool watching = false;
	size_t first = 0;

	for (size_t i = 0; i < frames->len; i++) {
		if (watching && g_array_index(frames, struct frame, i).is_rip) {
			watching = false;
			first = i;
		}
		watching = watching || pattern_matches(&watchdog, function_at(frames, i));
	}
	/* With no kernel address below it, the interrupt came in user code. */
	g_array_remove_range(frames, 0, watching ? frames->len : first);
}

static char *innermost(const GArray *frames)
{
	const char *first_helper = NULL;

	for (size_t i = 0; i < frames->len; i++) {
		const char *function = function_at(frames, i);

		if (pattern_matches(&root, function))
			return g_strdup(first_helper ?: strstr(function, "idle") ? NULL : function);
		if (pattern_matches(&bystander, function))
			continue;
		if (!pattern_matches(&helper, function))
			return g_strdup(function);
		first_helper = first_helper ?: function;
	}
	return g_strdup(first_helper);
}

/* The stack may run out in any function of a cycle, so the first of them by name stands for all. */
static char *repeating(const GArray *frames)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
	const char *chosen = NULL;

	for (size_t i = 0; i < frames->len; i++) {
		const char *function = function_at(frames, i);
		unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, function)) + 1;

		g_hash_table_insert(counts, (char *)function, GUINT_TO_POINTER(count));
		if (count == FEWEST_REPEATS && !pattern_matches(&bystander, function) &&
		    (!chosen || strcmp(function, chosen) < 0))
			chosen = function;
	}
	return g_strdup(chosen);
}

/* The group of @pattern in the first line that has it, or NULL. Moves @lines past that line. */
static char *find_line(char *const **lines, struct pattern *pattern)
{
	char *group = NULL;

	while (**lines && !group)
		group = pattern_group(pattern, *(*lines)++);
	return group;
}

static char *freer(char *const *lines)
{
	static struct pattern freed = PATTERN("(?:INFO: )?Freed in " NAME),
			      cache = PATTERN("BUG (\\S+) \\(");
	char *const *rest = lines;
	struct frame frame = { find_line(&rest, &freed), false };

	if (!frame.function)
		return find_line(&lines, &cache);
	g_autoptr(GArray) frames = frames_new();

	g_array_append_val(frames, frame);
	read_run(rest, frames);
	return innermost(frames);
}

static bool is_of_call(const GArray *frames)
{
	for (size_t i = 0; i < frames->len; i++) {
		if (pattern_matches(&intruder, function_at(frames, i)))
			return false;
		if (pattern_matches(&call_entry, function_at(frames, i)))
			return true;
	}
	return false;
}

/* A log that is cut off before the stack may still name the function in its heading. */
static char *named_in_heading(char *const *lines)
{
	static struct pattern heading = PATTERN("(?:BUG|WARNING|Kernel panic)\\b.*? " NAME);
	g_autofree char *function = find_line(&lines, &heading);

	return function && !pattern_matches(&bystander, function) ? g_steal_pointer(&function)
								  : NULL;
}

char *stack_blame(char *const *lines, enum kind_blame blame, bool *in_call)
{
	static struct pattern held = PATTERN("\\s*#\\d+: .* at: " ADDRESS "?" NAME);
	g_autoptr(GArray) frames = blame == BLAME_FIRST_STACK ? frames_new() : read_stack(lines);
	char *const *rest = lines;
	char *function = NULL;

	if (blame == BLAME_FIRST_STACK)
		read_run(lines, frames);
	if (blame == BLAME_INTERRUPTED)
		drop_watchdog(frames);
	*in_call = is_of_call(frames);

	if (blame == BLAME_NOBODY)
		return NULL;
	if (blame == BLAME_FREER)
		return freer(lines);
	if (blame == BLAME_RECURSION)
		function = repeating(frames);
	if (blame == BLAME_HOLDER)
		function = find_line(&rest, &held);
	return function ?: innermost(frames) ?: named_in_heading(lines);
}
