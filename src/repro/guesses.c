#include "repro/guesses.h"

#define ALL SIZE_MAX
#define PATIENCE_MS 2

static const struct guess {
	size_t steps; /* the last so many, for each worker */
	unsigned repeat_ms, wait_ms;
	bool other_patience;
} guesses[] = {
	{ .steps = 1 },
	/* A race, or a count that must run out. */
	{ .steps = 1, .repeat_ms = GUESS_REPEAT_MS },
	/* State from earlier programs, or a delay. */
	{ .steps = 32, .wait_ms = 3000 },
	{ .steps = 1024, .wait_ms = 3000 },
	{ .steps = 4, .repeat_ms = 15000, .wait_ms = 3000, .other_patience = true },
	{ .steps = ALL, .wait_ms = 3000 },
	{ .steps = 64, .repeat_ms = 30000, .wait_ms = 3000 },
	{ .steps = ALL, .repeat_ms = 30000, .wait_ms = 45000 },
};

static struct script *script_for(const struct guess *guess, const struct script *recent)
{
	size_t total = recent->steps->len, workers = script_worker_count(recent);
	size_t count = guess->steps == ALL ? total : MIN(guess->steps * workers, total);
	bool patient = (recent->timing.patience_ms != 0) != guess->other_patience;
	struct script *script = script_new((struct timing){
		.repeat_ms = guess->repeat_ms,
		.patience_ms = patient ? PATIENCE_MS : 0,
		.wait_ms = guess->wait_ms,
	});

	for (size_t i = total - count; i < total; i++)
		script_add(script, script_step(recent, i));
	return script;
}

struct script *guesses_first_script(const struct script *recent)
{
	return script_for(guesses, recent);
}

static void describe(const struct script *script, GString *log)
{
	if (script->steps->len == 1)
		g_string_append(log, "  the last program");
	else
		g_string_append_printf(log, "  the last %u programs", script->steps->len);
	if (script->timing.repeat_ms)
		g_string_append_printf(log, ", again and again for %u s",
				       script->timing.repeat_ms / 1000);
	if (script->timing.wait_ms)
		g_string_append_printf(log, ", then a wait of %u s", script->timing.wait_ms / 1000);
}

bool guesses_try(struct trials *trials, const struct script *recent, size_t *guess, size_t limit,
		 GString *log)
{
	while (*guess < MIN(limit, G_N_ELEMENTS(guesses)) && !trials_are_over(trials)) {
		struct script *script = script_for(&guesses[(*guess)++], recent);
		size_t length = log->len;
		unsigned before = trials->count;

		describe(script, log);
		bool holds = trials_try(trials, script);
		g_string_append(log, holds ? ": it crashed\n" : ": no such crash\n");
		/* With few programs, two guesses are the same. */
		if (trials->count == before)
			g_string_truncate(log, length);
		if (holds)
			return true;
	}
	return false;
}
