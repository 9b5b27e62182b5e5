#include "repro/causes.h"

#include "prog/core/results.h"
#include "prog/core/tree.h"
#include "vm/checks/findings.h"

#define SPARE_NUMBERS 8  /* since a failure or a hold may itself have cut the call short */
#define USUAL_FAULTS 100 /* a kernel's own injection counts no further than to its fault */
#define USUAL_POINTS 128
#define ENOUGH_STEPS 2048 /* so a long program gets only its first points tried */

unsigned causes_find_checks(const char *title, const struct script *script)
{
	unsigned checks = findings_check_of(title);

	for (size_t i = 0; script && i < script->steps->len; i++) {
		const struct prog *prog = script_step(script, i)->prog;

		for (size_t j = 0; j < prog->length; j++)
			checks |= (prog->calls[j]->fail_nth ? WIRE_CHECK_ALLOCATIONS : 0) |
				  (prog->calls[j]->hold ? WIRE_CHECK_RACES : 0);
	}
	return checks;
}

static void add_variant(struct script *varied, const struct script *script, size_t step,
			size_t index, unsigned number)
{
	for (size_t i = 0; i < script->steps->len; i++)
		script_add(varied, script_step(script, i));

	struct call *call = script_step(varied, varied->steps->len - script->steps->len + step)
				    ->prog->calls[index];
	*(call->hold ? &call->hold : &call->fail_nth) = number;
}

struct script *causes_vary(const struct script *script, const struct outcome *outcome)
{
	g_autoptr(Script) varied = script_new(script->timing);

	for (size_t i = 0; i < script->steps->len; i++) {
		const struct prog *prog = script_step(script, i)->prog;

		for (size_t j = 0; j < prog->length; j++) {
			const struct call *call = prog->calls[j];
			const unsigned seen = call->hold ? outcome->points : outcome->allocations;
			const unsigned last = CLAMP(2 * seen + SPARE_NUMBERS,
						    call->hold ? 0 : USUAL_FAULTS, UINT8_MAX);

			/* Twice, since a first call may allocate what later ones find there. */
			const unsigned count = call->hold ? last : call->fail_nth ? 2 * last : 0;

			for (unsigned number = 0; number < count; number++)
				add_variant(varied, script, i, j, 1 + number % last);
		}
	}
	return varied->steps->len ? g_steal_pointer(&varied) : NULL;
}

/* Moves the call at @from down to the one at @to, and holds either of them as the other runs. */
static void add_hold(struct prog *prog, size_t from, size_t to, bool holds_later)
{
	struct call *held = prog->calls[holds_later ? to : from];
	struct call *other = prog->calls[holds_later ? from : to];

	for (size_t i = from; i + 1 < to; i++)
		prog->calls[i] = prog->calls[i + 1];
	prog->calls[to - 1] = held;
	prog->calls[to] = other;
	held->async = true;
	held->hold = 1;
	other->async = false;
	other->hold = 0;
	results_relink(prog);
}

/* An async call may have overlapped with any call after it. */
static void add_holds(struct script *all, const struct script *script, size_t step, size_t index,
		      unsigned point)
{
	for (size_t to = index + 1; to < script_step(script, step)->prog->length; to++)
		for (int holds_later = 0; holds_later < 2; holds_later++) {
			g_autoptr(Script) one = script_new(all->timing);

			for (size_t i = 0; i < script->steps->len; i++)
				script_add(one, script_step(script, i));
			add_hold(script_step(one, step)->prog, index, to, holds_later);
			add_variant(all, one, step, to - 1, point);
		}
}

struct script *causes_try_holds(const struct script *script)
{
	g_autoptr(Script) all = script_new((struct timing){ 0 });

	for (unsigned point = 1; point <= USUAL_POINTS && all->steps->len < ENOUGH_STEPS; point++)
		for (size_t i = 0; i < script->steps->len; i++) {
			const struct prog *prog = script_step(script, i)->prog;

			for (size_t j = 0; j < prog->length; j++)
				if (prog->calls[j]->async && !prog->calls[j]->hold)
					add_holds(all, script, i, j, point);
		}
	return all->steps->len ? g_steal_pointer(&all) : NULL;
}

char *causes_describe(unsigned checks, const char *report)
{
	static const char *const lines[CHECK_COUNT] = {
		"The kernel may not notice this by itself. One with CONFIG_KASAN=y does.\n",
		("An allocation has to fail. That needs failslab: CONFIG_FAILSLAB=y, and\n"
		 "CONFIG_FAULT_INJECTION_DEBUG_FS=y. It counts more allocations than trapline, so\n"
		 "the C tries higher numbers too.\n"),
		"A leak does not crash. kmemleak shows it: CONFIG_DEBUG_KMEMLEAK=y.\n",
		("This is a race. trapline wins it by holding one processor; the C can only try\n"
		 "again and again.\n"),
	};
	GString *text = g_string_new(NULL);

	for (unsigned i = 0; i < CHECK_COUNT; i++)
		g_string_append(text, checks >> i & 1 ? lines[i] : "");
	if (checks & WIRE_CHECK_ALLOCATIONS && findings_failed_outside_call(report))
		g_string_append(text,
				"The allocation is not the calling task's, so fail-nth misses it.\n"
				"Set failslab's probability, and its filter on the stack.\n");
	return g_string_free(text, false);
}
