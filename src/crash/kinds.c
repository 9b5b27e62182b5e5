#include "crash/kinds.h"

#define STARTS(text) .start = PATTERN(text)
#define PANIC "Kernel panic - not syncing: "
#define RULE "={60,}\\s*$"
#define WORDS "[A-Za-z][A-Za-z_ -]*?"
#define DIED ": [0-9a-f]{4} \\[#\\d+\\]"
#define SLAB "BUG \\S+ \\(.*\\): "
#define OVERWRITTEN(part) "(?:\\[|" SLAB ")(?:\\w+ )?" part " overwritten"

/*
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
	  .detail = PATTERN("(Read|Write) of size ") },
	{ STARTS("BUG: KFENCE: (" WORDS ") in "), "KFENCE: \\1", .blame = BLAME_FIRST_STACK,
	  .end = PATTERN(RULE) },
	{ STARTS("BUG: (K[CM]SAN): (" WORDS ") in "), "\\1: \\2", .blame = BLAME_FIRST_STACK,
	  .end = PATTERN(RULE) },
	{ STARTS("UBSAN: ([\\w-]+) in "), "UBSAN: \\1" },
	{ STARTS("UBSAN: Undefined behaviour in "), "UBSAN: Undefined behaviour" },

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
	/* One stale entry gives any of these, as the list happens to stand. */
	{ STARTS("list_(?:add|del) (?:corruption|double add)"), "list corruption" },
	{ STARTS("(refcount_t: \\w[\\w -]*)"), "\\1" },
	{ STARTS("(usercopy: Kernel memory (?:exposure|overwrite) attempt)"), "\\1" },
	{ STARTS("(?:\\w+: )?(detected (?:buffer overflow|field-spanning write))"), "\\1" },
	{ STARTS("kernel BUG at lib/string_helpers.c"), "detected buffer overflow", STAGE_ASSERTION,
	  .is_sequel = true },
	{ STARTS("BUG: Bad page (state|map|cache) "), "bad page \\1" },
	{ STARTS("BUG: (?:\\S+ )?stack guard page was hit"), "stack guard page was hit",
	  .blame = BLAME_RECURSION },
	{ STARTS(PANIC "corrupted stack end"), "corrupted stack end", STAGE_PANIC, BLAME_RECURSION },
	{ STARTS(PANIC "stack-protector: "), "stack-protector: Kernel stack is corrupted",
	  STAGE_PANIC },

	/* Locks and contexts. */
	{ STARTS("WARNING: (possible [\\w -]+ detected|inconsistent lock state|"
		 "suspicious RCU usage|bad (?:unlock balance|contention) detected|"
		 "held lock freed|Nested lock was not taken)"), "WARNING: \\1" },
	{ STARTS("(WARNING: \\w+-safe -> \\w+-unsafe lock order detected)"), "\\1" },
	{ STARTS("WARNING: .* still has locks held!"), "WARNING: still has locks held",
	  .blame = BLAME_HOLDER },
	{ STARTS("WARNING: (lock held when returning to user space)"), "WARNING: \\1",
	  .blame = BLAME_HOLDER, .end = PATTERN(" *#0: ") },
	{ STARTS("\\[ BUG: Invalid wait context \\]"), "BUG: Invalid wait context" },
	{ STARTS("INFO: (trying to register non-static key)"), "\\1" },
	{ STARTS("BUG: (sleeping function called from invalid context|scheduling while atomic)"),
	  "BUG: \\1" },
	{ STARTS("(BUG: using \\w+\\(\\) in preemptible) "), "\\1 code" },

	/* No progress. */
	{ STARTS("(?:rcu: )?INFO: rcu_\\w+ (?:self-)?detected (?:expedited )?stall"), "RCU stall",
	  .blame = BLAME_INTERRUPTED },
	{ STARTS("(?:(?:NMI )?watchdog: )?BUG: soft lockup"), "soft lockup",
	  .blame = BLAME_INTERRUPTED },
	{ STARTS("(?:(?:NMI )?watchdog: )?(?:CPU\\d+: )?Watchdog detected hard LOCKUP"),
	  "hard lockup", .blame = BLAME_INTERRUPTED },
	{ STARTS("INFO: task .*:\\d+ blocked (?:in I/O wait )?for more than "), "hung task" },
	{ STARTS("BUG: (workqueue lockup|Bad rss-counter state|non-zero pgtables_bytes)"),
	  "BUG: \\1", .is_one_line = true },

	/* Exceptions and assertions. */
	{ STARTS("BUG: (?:unable to handle )?kernel NULL pointer dereference"),
	  "NULL pointer dereference" },
	{ STARTS("BUG: (unable to handle (?:page fault|kernel paging request))"), "\\1" },
	{ STARTS("BUG: (" WORDS ")(?: (?:in|at|on|for) |\\s*(?:[^A-Za-z_ -]|$))"), "BUG: \\1" },
	{ STARTS("kernel BUG at "), "BUG", STAGE_ASSERTION },
	{ STARTS("WARNING: (?:CPU: \\d+ PID: |.* CPU#\\d+: |at \\S+:\\d+ )"), "WARNING",
	  STAGE_ASSERTION },
	{ STARTS("(?:Oops: )?general protection fault"), "general protection fault", STAGE_OOPS },
	{ STARTS("Oops: ([A-Za-z][A-Za-z0-9 ]+)" DIED), "\\1", STAGE_OOPS },
	{ STARTS("(divide error|invalid opcode|stack segment|double fault|int3)" DIED), "\\1",
	  STAGE_OOPS },
	{ STARTS("(?:Oops|[a-z][a-z ()-]+)" DIED), "oops", STAGE_OOPS },
	{ STARTS(PANIC "(?:Fatal exception|.*panic(?:_on_\\w+)? set|softlockup|Hard LOCKUP|"
		 "hung_task|RCU Stall|scheduling while atomic|Aiee|Attempted to kill the idle|"
		 ".* too often)"), "panic", STAGE_PANIC, .is_sequel = true },
	{ STARTS(PANIC "(Out of memory|System is deadlocked on memory)"), "panic: \\1", STAGE_PANIC,
	  BLAME_NOBODY, .is_out_of_memory = true },
	{ STARTS(PANIC "(Attempted to kill init)"), "panic: \\1", STAGE_PANIC, BLAME_NOBODY,
	  .is_sequel = true, .killed_init = true },
	{ STARTS(PANIC), "panic", STAGE_PANIC },
};
/* clang-format on */

/* Nearly every line starts nothing, which one match can tell. */
static struct pattern *any_start(void)
{
	static struct pattern any;

	if (g_once_init_enter(&any.source)) {
		GString *source = g_string_new(NULL);

		for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
			if (kinds[i].name)
				g_string_append_printf(source, "%s(?:%s)", source->len ? "|" : "",
						       kinds[i].start.source);
		g_once_init_leave(&any.source, g_string_free(source, false));
	}
	return &any;
}

struct kind *kind_of_line(const char *line, char **name)
{
	if (!*line || *line == ' ' || !pattern_matches(any_start(), line))
		return NULL;
	for (struct kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
		g_autoptr(GMatchInfo) match = pattern_match(&kind->start, line);

		if (!match)
			continue;
		if (!kind->name)
			break;
		if (name)
			*name = g_match_info_expand_references(match, kind->name, NULL);
		return kind;
	}
	return NULL;
}
