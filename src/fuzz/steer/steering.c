#include "fuzz/steer/steering.h"

#include "base/failure.h"
#include "base/text/plural.h"
#include "fuzz/steer/auto_watch.h"

struct steering {
	struct steering_spec spec;
	const struct machine *machine;
	struct run *run;
	struct resolver *resolver; /* NULL with no watch */
	char *digest;
	struct states *states;
	struct weights *weights;

	GPtrArray *given;         /* the user's own watches */
	GPtrArray *arrays;        /* keeps every array of watches that a guest may still have */
	const GPtrArray *watches; /* @given, and then those of `auto` */

	bool is_choosing;              /* `auto` has yet to choose */
	struct auto_watch *auto_watch; /* during a trial */
	double stage_began;
	unsigned stage_jobs, failed_trials;
	unsigned doublings; /* of the wait for something to try */
};
typedef struct steering Steering;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steering, steering_free)

char *steering_watches_text(const struct steering *steering)
{
	GString *text =
		g_string_new(watch_request_has_auto(steering->spec.watches) ? "auto\n" : "");

	for (size_t i = 0; i < steering->given->len; i++) {
		g_autofree char *watch = watch_text(steering->given->pdata[i]);

		g_string_append_printf(text, "%s\n", watch);
	}
	return g_string_free(text, false);
}

char *steering_focus_text(const struct steering *steering)
{
	const struct focus *focus = steering->spec.focus;
	GString *text = g_string_new(focus && focus_is_exclusive(focus) ? "exclusive\n" : "");

	for (size_t i = 0; focus && i < focus_parts(focus)->len; i++) {
		const struct focus_part *part =
			&g_array_index(focus_parts(focus), struct focus_part, i);

		g_string_append_printf(text, "%s %u\n", part->function, part->weight);
	}
	return g_string_free(text, false);
}

static char *digest_of(const struct steering *steering)
{
	g_autofree char *watches = steering_watches_text(steering);
	g_autoptr(GString) text = g_string_new(watches);
	const struct focus *focus = steering->spec.focus;

	for (size_t i = 0; focus && i < focus_parts(focus)->len; i++) {
		const struct focus_part *part =
			&g_array_index(focus_parts(focus), struct focus_part, i);

		g_string_append_printf(text, "%x %u %d\n", part->location, part->weight,
				       focus_is_exclusive(focus));
	}
	return text->len ? g_compute_checksum_for_string(G_CHECKSUM_SHA1, text->str, -1) : NULL;
}

static bool resolve(struct steering *steering, GPtrArray *notes, GError **err)
{
	const struct machine_spec *machine = machine_spec(steering->machine);
	const struct textmap *map = machine_facts(steering->machine)->textmap;
	const struct steering_spec *spec = &steering->spec;

	if (!map && (spec->focus || !watch_request_is_empty(spec->watches)))
		return fail(err, FAILURE_INPUT,
			    "--focus and --watch steer a search by coverage, and this run has "
			    "none; leave out --coverage none");
	if (spec->focus &&
	    !focus_resolve(spec->focus, machine->kernel, machine->modules, map, notes, err))
		return false;
	if (watch_request_is_empty(spec->watches))
		steering->given = g_ptr_array_new();
	else if ((steering->resolver = resolver_new(machine->kernel, machine->modules, map, err)))
		steering->given = resolver_resolve(steering->resolver, spec->watches, notes, err);
	return steering->given;
}

struct steering *steering_new(const struct steering_spec *spec, const struct machine *machine,
			      struct run *run, GError **err)
{
	g_autoptr(Steering) steering = g_new0(struct steering, 1);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	steering->spec = *spec;
	steering->machine = machine;
	steering->run = run;
	steering->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	steering->is_choosing = watch_request_has_auto(spec->watches);
	if (!resolve(steering, notes, err))
		return NULL;
	for (size_t i = 0; i < notes->len; i++)
		run_say(run, "%s", (const char *)notes->pdata[i]);
	g_ptr_array_add(steering->arrays, steering->given);
	steering->watches = steering->given;
	steering->digest = digest_of(steering);
	return g_steal_pointer(&steering);
}

void steering_free(struct steering *steering)
{
	if (!steering)
		return;
	auto_watch_free(steering->auto_watch);
	weights_free(steering->weights);
	states_free(steering->states);
	g_ptr_array_unref(steering->arrays);
	resolver_free(steering->resolver);
	g_free(steering->digest);
	g_free(steering);
}

const char *steering_digest(const struct steering *steering)
{
	return steering->digest;
}

/* Has guests attach the user's watches and @more, which it takes. */
static void attach(struct steering *steering, GPtrArray *more)
{
	GPtrArray *watches = g_ptr_array_new();

	g_ptr_array_extend(watches, steering->given, NULL, NULL);
	g_ptr_array_extend(watches, more, NULL, NULL);
	g_ptr_array_add(steering->arrays, more);
	g_ptr_array_add(steering->arrays, watches);
	steering->watches = watches;
}

/* Takes @chosen. */
static void use_choice(struct steering *steering, GPtrArray *chosen)
{
	for (size_t i = 0; i < chosen->len; i++) {
		g_autofree char *text = watch_text(chosen->pdata[i]);
		g_autofree char *quoted = g_shell_quote(text);

		states_follow(steering->states, chosen->pdata[i]);
		run_say(steering->run, "  --watch %s", quoted);
	}
	attach(steering, chosen);
	steering->is_choosing = false;
}

struct stored_choice {
	unsigned first;
	GStrvBuilder *texts;
};

static void take_stored_choice(const struct store_watch *watch, void *data)
{
	const struct stored_choice *choice = data;

	if (watch->number >= choice->first)
		g_strv_builder_add(choice->texts, watch->text);
}

/* The stored states belong to the watches that `auto` chose in an earlier run. */
static void resume_choice(struct steering *steering)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	store_each_watch(steering->run->store, take_stored_choice,
			 &(struct stored_choice){ steering->given->len, builder });
	g_auto(GStrv) texts = g_strv_builder_end(builder);
	g_autoptr(WatchRequest) request =
		*texts ? watch_request_parse((const char *const *)texts, NULL) : NULL;
	g_autoptr(GPtrArray) chosen =
		request ? resolver_resolve(steering->resolver, request, notes, NULL) : NULL;

	if (!chosen || steering->given->len + chosen->len > WIRE_MAX_WATCHES)
		return;
	run_say(steering->run, "--watch auto keeps this campaign's choice:");
	use_choice(steering, g_steal_pointer(&chosen));
}

struct weights *steering_begin(struct steering *steering)
{
	struct store *store = steering->run->store;
	const struct focus *focus = steering->spec.focus;

	if (machine_facts(steering->machine)->textmap)
		store_forget_focus(store);
	for (size_t i = 0; focus && i < focus_parts(focus)->len; i++) {
		const struct focus_part *part =
			&g_array_index(focus_parts(focus), struct focus_part, i);

		/* Reports show a whole module as a module. */
		if (!part->is_implied)
			store_add_focus(store, &(struct store_focus){ part->function, part->module,
								      part->location, part->size,
								      part->weight, part->points });
	}
	for (size_t i = 0; focus && i < focus_changed_lines(focus)->len; i++)
		store_add_changed_line(
			store, &g_array_index(focus_changed_lines(focus), struct changed_line, i));
	if (steering->resolver)
		steering->states = states_new(steering->run);
	for (size_t i = 0; i < steering->given->len; i++)
		states_follow(steering->states, steering->given->pdata[i]);
	if (steering->is_choosing)
		resume_choice(steering);
	return steering->weights = weights_new(focus, steering->states);
}

const GPtrArray *steering_watches(const struct steering *steering, bool *optional)
{
	*optional = steering->watches != steering->given;
	return steering->watches;
}

static void begin_trial(struct steering *steering)
{
	steering->auto_watch = auto_watch_new(&(struct auto_watch_spec){
		steering->resolver, steering->run->store, steering->spec.focus,
		machine_spec(steering->machine)->modules, steering->given });
	steering->doublings =
		steering->auto_watch ? 0 : MIN(steering->doublings + 1, AUTO_MAX_DOUBLINGS);
	if (steering->auto_watch)
		attach(steering, g_ptr_array_ref(auto_watch_trials(steering->auto_watch)));
}

static void end_trial(struct steering *steering)
{
	unsigned noisy;
	GPtrArray *chosen = auto_watch_choose(steering->auto_watch, &noisy);

	g_clear_pointer(&steering->auto_watch, auto_watch_free);
	if (chosen->len) {
		run_say(steering->run, "--watch auto dropped %u noisy field%s, and chose:", noisy,
			plural(noisy));
		use_choice(steering, chosen);
	} else if (++steering->failed_trials == AUTO_MAX_FAILED_TRIALS) {
		run_say(steering->run,
			"--watch auto found no field that takes a few values; name one with "
			"--watch 'FUNCTION:EXPR', or widen the focus");
		use_choice(steering, chosen);
	} else {
		attach(steering, chosen);
	}
}

static void advance_auto(struct steering *steering, const struct job *job, double seconds)
{
	if (!steering->stage_jobs++)
		steering->stage_began = seconds;
	if (steering->auto_watch)
		auto_watch_observe(steering->auto_watch, job);
	if (seconds - steering->stage_began < (steering->stage_jobs < AUTO_STAGE_JOBS
						       ? AUTO_MAX_STAGE_S
						       : AUTO_STAGE_S << steering->doublings))
		return;
	steering->stage_jobs = 0;
	if (steering->auto_watch)
		end_trial(steering);
	else
		begin_trial(steering);
}

bool steering_has_states(const struct steering *steering)
{
	return steering->states;
}

void steering_see(struct steering *steering, const GPtrArray *watches, struct job *job,
		  double seconds)
{
	if (!steering->states || watches != steering->watches)
		return;
	states_credit(steering->states, job);
	if (steering->is_choosing)
		advance_auto(steering, job, seconds);
}
