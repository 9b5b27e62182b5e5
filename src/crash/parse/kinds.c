#include "crash/parse/kinds.h"

#define STARTS(text) .start = PATTERN(text)
#define PANIC "Kernel panic - not syncing: ?"
#define RULE "={50,}\\s*$"
#define WORDS "[A-Za-z][A-Za-z_ -]*?"
#define DIED ": [0-9a-f]{4}(?: ilc:\\d)? \\[#\\d+\\]"
#define IN " in(?: |$)"                              /* a mail may wrap the line here */
#define LOCKDEP "(?:WARNING|\\[ (?:INFO|BUG|ERR)): " /* the second before 4.11 */
#define UNABLE "(?:BUG: |CPU \\d+ )?[Uu]nable to handle "
#define BLOCKED ":\\d+ blocked (?:in I/O wait )?for more than "
#define LEAK "kmemleak: memory leak"
#define REFERENCES "(?:ref_tracker: )?\\S+@\\S+ has \\d+/\\d+ users at"
#define SLAB "BUG \\S+ \\(.*\\): "
#define OVERWRITTEN(part) "(?:\\[|" SLAB ")(?:\\w+ )?" part " overwritten"
#define BUG_WORDS "(" WORDS ")(?: (?:in|at|on|for) | [0-9a-f]{8}|\\s*(?:[^A-Za-z_ -]|$))"
#define KNOWN_BUG                                                                                  \
	"(?=(?:spinlock|rwlock) .* on CPU#|MAX_\\w+ too low|Dentry \\S+\\{|key \\S+ (?:has )?not " \
	"|"                                                                                        \
	"looking up invalid subclass|mempool element poison|assuming [a-z ]+ context at|"          \
	"scheduling in a non-blocking|arch topology borken|Function graph tracer hang|"            \
	"invalid or fatal FRED|Bad current_user_events|Auto-delete engaged|failure at \\S+:\\d|"   \
	"recent printk recursion|NMI Watchdog|Bad page |unable to handle (?:kernel|page))"

/*
 * A new kind of report is one row: the pattern of its first line, and its name. The title is then
 * "NAME in FUNCTION", and the report ends with its stack; kinds.h has fields for the exceptions.
 *
 * A pattern matches from the start of a line, so that text which a program put inside some other
 * message is no report. The first row that matches decides. A name holds nothing that differs
 * from one time to the next; campaigns store it, so it does not change once it is released.
 */
/* clang-format off */
static struct kind kinds[] = {
	/* Noise. The first row has messages that start with a program's own name. */
	{ STARTS(".{0,15}(?:\\[\\d+\\]:? (?:segfault at|trap |bad frame|general protection)"
		 "| invoked oom-killer|: page allocation failure|: vmalloc error"
		 "| \\(\\d+\\)[: ])"), NULL },
	{ STARTS("BUG: Bad page \\w+: \\d+ messages suppressed"), NULL },

	/* What trapline saw. */
	{ STARTS("trapline: found: (\\S.*?)\\s*$"), "\\1", .blame = BLAME_TITLE,
	  .end = PATTERN("\\s*$"), .is_from_host = true },
	{ STARTS("trapline: the kernel stopped answering"), "hung kernel",
	  .blame = BLAME_INTERRUPTED, .is_from_host = true, .needs_function = true },
	{ STARTS("trapline: a worker cannot be killed"), "unkillable worker",
	  .blame = BLAME_INTERRUPTED, .is_from_host = true },

	/* Sanitizers. */
	{ STARTS("BUG: KASAN: double-free or invalid-free"), "KASAN: double-free",
	  .end = PATTERN(RULE) },
	{ STARTS("BUG: KASAN: ([\\w-]+)"), "KASAN: \\1", .end = PATTERN(RULE),
	  .detail = PATTERN("(Read|Write) (?:of size|at addr) ") },
	{ STARTS("BUG: (KFENCE: memory corruption)" IN), "\\1", .blame = BLAME_FENCED,
	  .end = PATTERN(RULE) },
	{ STARTS("BUG: KFENCE: (" WORDS ")" IN), "KFENCE: \\1", .blame = BLAME_FIRST_STACK,
	  .end = PATTERN(RULE) },
	{ STARTS("BUG: (KMSAN: " WORDS ")" IN), "\\1", .blame = BLAME_FIRST_STACK,
	  .end = PATTERN(RULE) },
	{ STARTS("BUG: (KCSAN: (?:assert: )?" WORDS ")" IN), "\\1", .blame = BLAME_RACE,
	  .end = PATTERN(RULE) },
	{ STARTS("(UBSAN: [A-Za-z][\\w/ -]*?) (?:in|at)(?: |$)"), "\\1" },
	{ STARTS("(CFI failure) (?:at |\\(target)"), "\\1" },
	{ STARTS("(rust_kernel: panicked) at"), "\\1" },

	/* Leaks. A guest's worker that waits for a device is found by the watchdog. */
	{ STARTS("(?:kmemleak: )?unreferenced object (?:\\(percpu\\) )?0x"), LEAK,
	  .blame = BLAME_LEAK, .is_reminder = true, .is_saved_only = true,
	  .body = PATTERN("(?:kmemleak: )?\\s*(?:comm \"|hex dump|backtrace|[0-9a-f]{2} |\\[<)") },
	{ STARTS("kmemleak: \\d+ new suspected memory leak|BUG: memory leak$"), LEAK,
	  .is_one_line = true, .is_reminder = true, .is_saved_only = true },
	{ STARTS("(unregister_netdevice: waiting for [A-Za-z_]*)\\S* to become"),
	  "\\1 to become free",
	  .blame = BLAME_FIRST_STACK, .is_reminder = true, .is_saved_only = true,
	  .body = PATTERN(REFERENCES "|\\s*$") },
	{ STARTS(REFERENCES), "ref_tracker: has users", .blame = BLAME_FIRST_STACK,
	  .is_saved_only = true, .body = PATTERN("\\s|$") },
	{ STARTS("(ref_tracker: reference already released)"), "\\1" },

	/* Damaged memory. */
	{ STARTS(OVERWRITTEN("Redzone")), "slab corruption: Redzone overwritten",
	  .blame = BLAME_OWNER, .may_repeat = true },
	{ STARTS(OVERWRITTEN("Poison")), "slab corruption: Poison overwritten",
	  .blame = BLAME_FREER, .may_repeat = true },
	{ STARTS(OVERWRITTEN("[Pp]adding")), "slab corruption: padding overwritten",
	  .blame = BLAME_FREER, .may_repeat = true },
	{ STARTS(SLAB "(Object already free)"), "slab corruption: \\1", .blame = BLAME_OWNER },
	{ STARTS(SLAB "(Invalid object pointer|Attempt to free object)"), "slab corruption: \\1" },
	{ STARTS(SLAB "(Free(?:pointer|chain|list) \\w+)"), "slab corruption: \\1", STAGE_DETAIL,
	  BLAME_FREER },
	{ STARTS(SLAB "(Objects remaining)"), "slab: \\1" },
	{ STARTS(SLAB), "slab corruption", STAGE_DETAIL, BLAME_OWNER },
	/* SLAB, which Linux had until 6.8. */
	{ STARTS("Slab corruption(?: \\(.*\\))?: \\S+ start="), "slab corruption",
	  .blame = BLAME_FREER,
	  .body = PATTERN("Redzone: |Last user: |[0-9a-f]{3,}: |(?:Prev|Next) obj: |"
			  "Single bit error|Run (?:memtest|a memory test)") },
	{ STARTS("slab error in \\w+\\(\\): cache `.*': (" WORDS ")\\s*$"), "slab corruption: \\1",
	  .blame = BLAME_OWNER },
	/* One write to a free page gives either, and whoever takes the page next notices. */
	{ STARTS("pagealloc: (?:memory corruption|single bit error)"),
	  "pagealloc: memory corruption", .blame = BLAME_NOBODY },
	/* One stale entry gives any of these, as the list happens to stand. */
	{ STARTS("list_(?:add|del) (?:corruption|double add)"), "list corruption" },
	{ STARTS("(refcount_t: \\w[\\w -]*)"), "\\1" },
	{ STARTS("usercopy: [Kk](ernel memory (?:exposure|overwrite) attempt)"), "usercopy: K\\1" },
	{ STARTS("(?:\\w+: )?(detected (?:buffer overflow|field-spanning write))"), "\\1",
	  .is_vague = true },
	{ STARTS("kernel BUG at lib/string_helpers.c"), "detected buffer overflow", STAGE_ASSERTION,
	  .is_sequel = true },
	{ STARTS("BUG: Bad page (state|map|cache) "), "bad page \\1" },
	{ STARTS("BUG: (?:\\S+ )?stack guard page was hit"), "stack guard page was hit",
	  .blame = BLAME_RECURSION },
	{ STARTS("Insufficient stack space to handle exception"), "kernel stack overflow",
	  .blame = BLAME_RECURSION, .is_saved_only = true },
	{ STARTS(PANIC "corrupted stack end"), "corrupted stack end", STAGE_PANIC,
	  BLAME_RECURSION },
	{ STARTS(PANIC "stack-protector: "), "stack-protector: Kernel stack is corrupted",
	  STAGE_PANIC },

	/* Locks and contexts. */
	{ STARTS(LOCKDEP "(possible [\\w -]+ detected|inconsistent lock state|"
		 "suspicious RCU usage|bad (?:unlock balance|contention) detected|"
		 "held lock freed|Nested lock was not taken|chain_key collision)"),
	  "WARNING: \\1" },
	{ STARTS(LOCKDEP "(\\w+-safe -> \\w+-unsafe lock order detected)"), "WARNING: \\1" },
	{ STARTS(LOCKDEP ".* still has locks held!"), "WARNING: still has locks held",
	  .blame = BLAME_HOLDER },
	{ STARTS(LOCKDEP "(lock held when returning to user space)"), "WARNING: \\1",
	  .blame = BLAME_HOLDER, .end = PATTERN(" *#0: .* at: \\S|(?:at: )?[\\w.]+\\+0x") },
	{ STARTS("\\[ BUG: Invalid wait context \\]"), "BUG: Invalid wait context" },
	{ STARTS("INFO: (trying to register non-static key)"), "\\1" },
	{ STARTS("BUG: (sleeping function called from invalid context|scheduling while atomic)"),
	  "BUG: \\1" },
	{ STARTS("(BUG: using \\w+\\(\\) in preemptible) "), "\\1 code" },
	{ STARTS("(BUG: workqueue leaked (?:atomic|lock or atomic))"), "\\1", .blame = BLAME_WORK },

	/* No progress. */
	{ STARTS("(?:rcu: )?INFO: rcu_\\w+ (?:self-)?detected (?:expedited )?stall"), "RCU stall",
	  .blame = BLAME_INTERRUPTED },
	{ STARTS("(?:(?:NMI )?watchdog: )?BUG: soft lockup"), "soft lockup",
	  .blame = BLAME_INTERRUPTED },
	{ STARTS("(?:(?:NMI )?watchdog: )?(?:CPU\\d+: )?Watchdog detected hard LOCKUP"),
	  "hard lockup", .blame = BLAME_INTERRUPTED },
	{ STARTS("INFO: task .*" BLOCKED), "hung task" },
	/* The same, after a newline in the task's name. */
	{ STARTS(".{0,15}" BLOCKED), "hung task", .is_saved_only = true, .is_vague = true },
	{ STARTS("BUG: (workqueue lockup|Bad rss-counter state|non-zero pgtables_bytes)"),
	  "BUG: \\1", .is_one_line = true },

	/* Exceptions and assertions. */
	{ STARTS("(?:BUG: |" UNABLE ")[Kk]ernel NULL pointer dereference"),
	  "NULL pointer dereference" },
	{ STARTS(UNABLE "((?:kernel|page|unknown paging) " WORDS ")"
		 "(?: (?:in|at|on|for)\\b| \\(|$)"),
	  "unable to handle \\1" },
	{ STARTS("(Unhandled fault: " WORDS ") \\(0x"), "\\1", .is_saved_only = true },
	{ STARTS("(?:traps: )?PANIC: (double fault|early exception)"), "\\1" },
	{ STARTS("(SError Interrupt) on CPU\\d"), "\\1", .is_saved_only = true },
	{ STARTS("BUG: " KNOWN_BUG BUG_WORDS), "BUG: \\1" },
	{ STARTS("BUG: " BUG_WORDS), "BUG: \\1", .is_vague = true, .may_be_prose = true },
	{ STARTS("[Kk]ernel BUG at(?: |$)"), "BUG", STAGE_ASSERTION },
	{ STARTS("WARNING: (?:CPU: \\d+ PID: |.* CPU#\\d+: |at \\S+(?::\\d+\\b|\\+0x)|"
		 "\\S+\\.(?:[chS]|rs):\\d+ at(?: |$))"), "WARNING", STAGE_ASSERTION },
	{ STARTS("(?:Oops: )?(?:segment-related )?(general protection fault)(?:[,:]| for )"),
	  "\\1", STAGE_OOPS },
	{ STARTS("Oops" DIED), "oops", STAGE_OOPS },
	{ STARTS("Oops: ([A-Za-z][\\w #()-]+)" DIED), "\\1", STAGE_OOPS },
	{ STARTS("(int3|[a-z][a-z ()-]+)" DIED), "\\1", STAGE_OOPS },
	/* arm and arm64; powerpc; s390; and riscv, mips and loongarch. */
	{ STARTS("Internal error: (\\S.*?): [0-9a-f]+ \\[#\\d+\\]"), "\\1", STAGE_OOPS,
	  .is_saved_only = true },
	{ STARTS("Oops: (\\S.*?), sig: \\d+ \\[#\\d+\\]"), "\\1", STAGE_OOPS,
	  .is_saved_only = true },
	{ STARTS("([A-Z][\\w -]+)" DIED), "\\1", STAGE_OOPS, .is_saved_only = true },
	{ STARTS("([A-Z][A-Za-z ()/-]*?) ?\\[#\\d+\\]:?$"), "\\1", STAGE_OOPS,
	  .is_saved_only = true, .is_vague = true },
	{ STARTS(PANIC "(?:Fatal exception|.*panic(?:_on_\\w+)? set|softlockup|Hard LOCKUP|"
		 "hung_task|RCU Stall|scheduling while atomic|Aiee|Attempted to kill the idle|"
		 ".* too often)"), "panic", STAGE_PANIC, .is_sequel = true },
	{ STARTS(PANIC "(Out of memory|System is deadlocked on memory)"), "panic: \\1", STAGE_PANIC,
	  BLAME_NOBODY, .is_out_of_memory = true },
	{ STARTS(PANIC "(Attempted to kill init)"), "panic: \\1", STAGE_PANIC, BLAME_NOBODY,
	  .is_sequel = true, .killed_init = true },
	{ STARTS(PANIC), "panic", STAGE_PANIC },
	{ STARTS("---\\[ end " PANIC), "panic", STAGE_PANIC, .is_one_line = true, .is_sequel = true,
	  .is_saved_only = true },
};
/* clang-format on */

/* Nearly every line starts nothing, which one match of all the rows can tell. */
static struct pattern *any_start(struct pattern *any, const char *before, bool takes_vague)
{
	if (g_once_init_enter(&any->source)) {
		GString *source = g_string_new(before);

		g_string_append(source, "(?=(?!)");
		for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
			if (kinds[i].name && (takes_vague || !kinds[i].is_vague))
				g_string_append_printf(source, "|%s", kinds[i].start.source);
		g_string_append_c(source, ')');
		g_once_init_leave(&any->source, g_string_free(source, false));
	}
	return any;
}

struct kind *kind_of_line(const char *line, enum kind_set set, char **name)
{
	static struct pattern any;

	if (!*line || *line == ' ' || !pattern_matches(any_start(&any, "", true), line))
		return NULL;
	for (struct kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
		g_autoptr(GMatchInfo) match = pattern_match(&kind->start, line);

		if (!match)
			continue;
		if (!kind->name || (kind->is_saved_only && set == KINDS_OF_GUEST))
			break;
		if (name)
			*name = g_match_info_expand_references(match, kind->name, NULL);
		return kind;
	}
	return NULL;
}

const char *kind_find_heading(const char *line)
{
	static struct pattern any;
	const char *heading = pattern_skip(
		any_start(&any, "(?:[ \t]++|.{0,250}?(?:[]:;|>\t]|[^A-Za-z'\" ] ) *+)", false),
		line);

	return heading && !kind_of_line(line, KINDS_OF_SAVED_LOG, NULL) ? heading : NULL;
}

struct kind *kind_without_heading(void)
{
	static struct kind kind = {
		.name = "oops", .stage = STAGE_PANIC, .needs_function = true, .needs_end = true
	};

	return &kind;
}

bool kind_is_new_boot(const char *line)
{
	return g_str_has_prefix(line, "Linux version ") || g_str_has_prefix(line, "-- Boot ") ||
	       g_str_has_prefix(line, "-- Reboot --");
}
