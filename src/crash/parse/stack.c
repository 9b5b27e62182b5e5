#include "crash/parse/stack.h"

#include "crash/parse/frames.h"
#include "crash/parse/functions.h"

#include <string.h>

#define FEWEST_REPEATS 4

static const char *function_at(const GArray *frames, size_t index)
{
	return frame_at(frames, index)->function;
}

/* Drops the frames of each watchdog interrupt. */
static void drop_watchdog(GArray *frames)
{
	bool watching = false;
	size_t first = 0;

	for (size_t i = 0; i < frames->len; i++) {
		if (watching && frame_at(frames, i)->is_rip) {
			watching = false;
			first = i;
		}
		watching = watching || function_is(ROLE_WATCHDOG, function_at(frames, i));
	}
	/* With no kernel address below it, the interrupt came in user code. */
	g_array_remove_range(frames, 0, watching ? frames->len : first);
}

static char *innermost(const GArray *frames)
{
	const char *first_helper = NULL;
	bool checks_object = false;

	for (size_t i = 0; i < frames->len; i++) {
		const char *function = function_at(frames, i);

		if (function_is(ROLE_ROOT, function))
			return g_strdup(first_helper ?: strstr(function, "idle") ? NULL : function);
		checks_object = checks_object || function_is(ROLE_OBJECT_CHECK, function);
		if (function_is(ROLE_BYSTANDER, function))
			continue;
		if (!function_is(ROLE_HELPER, function) &&
		    !(checks_object && function_is(ROLE_OBJECT_USE, function)))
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
		if (count == FEWEST_REPEATS && !function_is(ROLE_BYSTANDER, function) &&
		    (!chosen || strcmp(function, chosen) < 0))
			chosen = function;
	}
	return g_strdup(chosen);
}

/* What follows @pattern in the first line that has it, or NULL. Moves @lines past that line. */
static const char *find_line(char *const **lines, struct pattern *pattern)
{
	const char *rest = NULL;

	while (**lines && !rest)
		rest = pattern_skip(pattern, *(*lines)++);
	return rest;
}

/* The first group of @pattern in any of the lines, or NULL. */
static char *find_group(char *const *lines, struct pattern *pattern)
{
	return find_line(&lines, pattern) ? pattern_group(pattern, lines[-1]) : NULL;
}

/* The stack that starts in or after the line with @heading; it is empty if there is none. */
static GArray *stack_after(char *const **lines, struct pattern *heading)
{
	const char *first = find_line(lines, heading);

	return frames_of_run(*lines, first);
}

static bool is_plumbing(const char *function)
{
	return function_is(ROLE_BYSTANDER, function) || function_is(ROLE_HELPER, function);
}

/*
 * The first frame from @index on that is the object's own code, or NULL. A proxy allocates for its
 * caller, but it frees for whoever came last.
 */
static const struct frame *own_frame(const GArray *frames, size_t index, bool frees)
{
	for (; index < frames->len; index++) {
		const char *function = function_at(frames, index);
		bool is_proxy = function_is(ROLE_PROXY, function);

		if (function_is(ROLE_ROOT, function) || (is_proxy && frees))
			break;
		if (!is_proxy && !is_plumbing(function) && !function_is(ROLE_WRAPPER, function))
			return frame_at(frames, index);
	}
	return NULL;
}

/* Who is freeing the object, if the allocator noticed in that and not at some other work. */
static const struct frame *freeing_frame(const GArray *frames)
{
	size_t i = 0;

	for (; i < frames->len && !function_is(ROLE_FREE, function_at(frames, i)); i++)
		if (function_is(ROLE_SLAB_WALK, function_at(frames, i)))
			return NULL;
	return own_frame(frames, i, true);
}

/* The functions of a driver that is built in mostly start with its name. */
static bool is_same_code(const struct frame *a, const struct frame *b)
{
	const char *left = a->function + strspn(a->function, "_");
	const char *right = b->function + strspn(b->function, "_");

	if (a->module || b->module)
		return !g_strcmp0(a->module, b->module);
	return !strncmp(left, right, strcspn(left, "_:") + 1);
}

/* Which of the copies of a kmalloc cache serves a caller changes with each boot. */
static char *cache_of(char *const *lines)
{
	static struct pattern cache = PATTERN("(?|BUG (\\S+) \\(|Slab corruption.*: (\\S+) "
					      "start=|slab error .*? `(\\S+)')"),
			      copy = SEARCH("(?:rnd|part)-\\d+-");
	g_autofree char *name = find_group(lines, &cache);

	return name ? pattern_remove(&copy, name) : NULL;
}

/*
 * The owner is named by the function that frees the object, since a report with no tracks can
 * show that too. If other code than its own frees it, the function that allocated it names it.
 */
static char *slab_owner(char *const *lines, const GArray *fault, bool is_free, bool *lacks_owner)
{
	static struct pattern allocated = PATTERN("(?:INFO: )?Allocated in "),
			      freed = PATTERN(
				      "(?:INFO: )?Freed in |Last user: (?:\\[<\\w+>\\])?\\(");
	char *const *rest = lines;
	g_autoptr(GArray) allocation = stack_after(&rest, &allocated);

	rest = lines;
	g_autoptr(GArray) release = stack_after(&rest, &freed);
	const struct frame *allocator = own_frame(allocation, 0, false);
	const struct frame *freer = is_free ? own_frame(release, 0, true) : freeing_frame(fault);

	*lacks_owner = !allocation->len && !release->len;
	/* The free of an object that is used after it tells more than its allocation does. */
	if (freer &&
	    (!allocator || is_same_code(allocator, freer) || (is_free && !allocator->module)))
		return g_strdup(freer->function);
	return allocator ? g_strdup(allocator->function) : cache_of(lines);
}

/* KFENCE looks at the bytes around an object when it is freed, and always has its tracks. */
static char *fenced_owner(char *const *lines, const GArray *release)
{
	static struct pattern allocated = PATTERN("allocated by task .*");
	g_autoptr(GArray) allocation = stack_after(&lines, &allocated);
	const struct frame *owner = own_frame(release, 0, true) ?: own_frame(allocation, 0, false);

	return owner ? g_strdup(owner->function) : NULL;
}

/* KCSAN's heading has the top frame of each side, and a helper there stands for its caller. */
static char *race_side(const char *symbol, GArray *stacks[2])
{
	char *function = frames_plain_name(symbol);

	for (size_t i = 0; i < 2 && is_plumbing(function); i++) {
		if (!stacks[i]->len || strcmp(function_at(stacks[i], 0), function) != 0)
			continue;
		char *caller = innermost(stacks[i]);

		g_array_set_size(stacks[i], 0);
		if (caller) {
			g_free(function);
			return caller;
		}
	}
	return function;
}

/* Both sides in the order of their names; NULL if the other side is of unknown origin. */
static char *race_sides(char *const *lines)
{
	static struct pattern heading = PATTERN(
				      "BUG: KCSAN: .*? in ([^ +]+)\\S*(?: \\[.*?\\])? / ([^ +]+)"),
			      access = PATTERN(".* bytes by (?:task|interrupt).*");
	g_autoptr(GMatchInfo) match = pattern_match(&heading, *lines);
	g_autoptr(GArray) first = stack_after(&lines, &access);
	g_autoptr(GArray) second = stack_after(&lines, &access);
	g_auto(GStrv) symbols = match ? g_match_info_fetch_all(match) : NULL;
	GArray *stacks[] = { first, second };
	g_autofree char *a = symbols ? race_side(symbols[1], stacks) : innermost(first);
	g_autofree char *b = symbols ? race_side(symbols[2], stacks) : innermost(second);

	if (!a || !b)
		return NULL;
	return strcmp(a, b) < 0 ? g_strjoin(" / ", a, b, NULL) : g_strjoin(" / ", b, a, NULL);
}

static char *lock_holder(char *const *lines)
{
	static struct pattern held =
		PATTERN("(?!.*\\[inline\\])(?:\\s*#\\d+: .* |\\S* ?)at:(?: |$)(?:\\[<\\w+>\\] +)?");

	const char *place = find_line(&lines, &held);

	/* A mail may have wrapped the line. */
	return place ? frames_function(*place ? place : *lines ?: "") : NULL;
}

static char *work_function(char *const *lines)
{
	static struct pattern work = PATTERN(".*(?:workfn=|last function: )([\\w.$]+)");
	g_autofree char *symbol = find_group(lines, &work);

	return symbol ? frames_plain_name(symbol) : NULL;
}

static bool is_of_call(const GArray *frames)
{
	for (size_t i = 0; i < frames->len; i++) {
		if (function_is(ROLE_INTRUDER, function_at(frames, i)))
			return false;
		if (function_is(ROLE_CALL_ENTRY, function_at(frames, i)))
			return true;
	}
	return false;
}

/*
 * The heading of a warning or of KASAN's report says where the fault was, so the frames before
 * that are only the handler's. Returns the function if the stack is some other report's.
 */
static char *start_at_heading(char *const *lines, GArray *frames)
{
	static struct pattern heading =
		PATTERN("(?!.*\\[inline\\])(?:BUG: KASAN: \\S+ in |"
			"WARNING: (?:CPU: .*? at \\S+|at \\S+:\\d+|(?:\\S+ )?at) )");
	g_autofree char *function = frames_function(find_line(&lines, &heading) ?: "");

	for (size_t i = 0; function && i < frames->len; i++) {
		if (!strcmp(function_at(frames, i), function)) {
			g_array_remove_range(frames, 0, i);
			return NULL;
		}
	}
	return function && !is_plumbing(function) ? g_steal_pointer(&function) : NULL;
}

/* A log that is cut off before the stack may still name the function or the file in its heading. */
static char *named_in_heading(char *const *lines)
{
	static struct pattern
		heading = PATTERN("(?:BUG|WARNING|Kernel panic|CFI|UBSAN|IP:)(?!.*\\[inline\\]).*? "
				  "(?=[\\w.$]+(?:\\+0x| \\([^ :]+:\\d))"),
		source = PATTERN("(?:kernel BUG|WARNING|UBSAN|\\w+: panicked)\\b.*? "
				 "(?:\\./)?([\\w./-]+\\.(?:[chS]|rs)):\\d");
	char *const *rest = lines;
	g_autofree char *function = frames_function(find_line(&rest, &heading) ?: "");

	if (function && !function_is(ROLE_BYSTANDER, function))
		return g_steal_pointer(&function);
	return function ? NULL : find_group(lines, &source);
}

struct culprit stack_blame(char *const *lines, enum kind_blame blame)
{
	bool is_first = blame == BLAME_FIRST_STACK || blame == BLAME_RACE ||
			blame == BLAME_FENCED || blame == BLAME_LEAK;
	g_autoptr(GArray) frames = is_first ? frames_of_run(lines, NULL) : frames_of_fault(lines);
	struct culprit culprit = { 0 };

	if (blame == BLAME_INTERRUPTED)
		drop_watchdog(frames);
	culprit.in_call = is_of_call(frames);

	if (blame == BLAME_NOBODY)
		return culprit;
	if (blame == BLAME_FREER || blame == BLAME_OWNER)
		culprit.name =
			slab_owner(lines, frames, blame == BLAME_FREER, &culprit.lacks_owner);
	if (blame == BLAME_STACK)
		culprit.name = start_at_heading(lines, frames);
	if (blame == BLAME_LEAK && own_frame(frames, 0, false))
		culprit.name = g_strdup(own_frame(frames, 0, false)->function);
	if (blame == BLAME_FENCED)
		culprit.name = fenced_owner(lines, frames);
	if (blame == BLAME_RACE)
		culprit.name = race_sides(lines);
	if (blame == BLAME_RECURSION)
		culprit.name = repeating(frames);
	if (blame == BLAME_HOLDER)
		culprit.name = lock_holder(lines);
	if (blame == BLAME_WORK)
		culprit.name = work_function(lines);
	culprit.name = culprit.name ?: innermost(frames) ?: named_in_heading(lines);
	return culprit;
}
