#include "fuzz/steer/states.h"

#include "fuzz/signal_set.h"

static const struct kind {
	const char *plural;
	unsigned max, weight;
} kinds[STATE_KIND_COUNT] = {
	[STATE_VALUE] = { "values", WIRE_MAX_FIELDS *STATES_MAX_VALUES, STATES_VALUE_WEIGHT },
	[STATE_TUPLE] = { "states", STATES_MAX_TUPLES, STATES_TUPLE_WEIGHT },
	[STATE_STEP] = { "steps", STATES_MAX_STEPS, 1 },
	[STATE_TRAIL] = { "pairs of steps", STATES_MAX_TRAILS, 1 },
};

struct piece {
	struct store_state row; /* its text is ours */
	bool kept;
};

struct followed {
	const struct watch *watch;
	unsigned values[WIRE_MAX_FIELDS], seen[STATE_KIND_COUNT], kept[STATE_KIND_COUNT];
	uint64_t dropped; /* a bit for each field that hit its cap */
	unsigned full;    /* a bit for each kind that did */
};

struct states {
	struct run *run;
	GHashTable *pieces; /* by signal */
	unsigned count;
	struct followed followed[WIRE_MAX_WATCHES];
};

/* The last two states of one object under one watch. */
struct subject {
	uint64_t address, last, before;
	unsigned watch;
};

/* What is needed while the hits of one job are turned into signal. */
struct reading {
	struct states *states;
	GArray *signals; /* of the call at hand */
	struct subject subjects[STATES_MAX_OBJECTS];
	size_t subject_count;
};

static void piece_free(void *data)
{
	struct piece *piece = data;

	g_free((char *)piece->row.text);
	g_free(piece);
}

static struct piece *find(const struct states *states, uint64_t signal)
{
	return g_hash_table_lookup(states->pieces, &signal);
}

static struct piece *add_piece(struct states *states, const struct store_state *row)
{
	struct followed *followed = &states->followed[row->watch];
	struct piece *piece = g_new0(struct piece, 1);

	piece->row = *row;
	piece->row.text = piece->row.program = NULL;
	g_hash_table_replace(states->pieces, &piece->row.signal, piece);
	followed->seen[row->kind]++;
	followed->values[row->field] += row->kind == STATE_VALUE;
	return piece;
}

static void take_stored(const struct store_state *row, void *data)
{
	struct states *states = data;

	if (row->watch >= WIRE_MAX_WATCHES || row->field >= WIRE_MAX_FIELDS ||
	    row->kind >= STATE_KIND_COUNT)
		return;
	add_piece(states, row)->kept = true;
	states->followed[row->watch].kept[row->kind]++;
}

struct states *states_new(struct run *run)
{
	struct states *states = g_new0(struct states, 1);

	states->run = run;
	states->pieces = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, piece_free);
	store_each_state(run->store, take_stored, states);
	return states;
}

void states_free(struct states *states)
{
	if (!states)
		return;
	g_hash_table_unref(states->pieces);
	g_free(states);
}

static void store_watch(const struct states *states, unsigned number)
{
	const struct followed *followed = &states->followed[number];
	g_autofree char *text = watch_text(followed->watch);
	g_autoptr(GString) caps = g_string_new(NULL);

	for (size_t i = 0; i < followed->watch->fields->len; i++)
		if (followed->dropped >> i & 1)
			g_string_append_printf(caps, ", %d values of %s", STATES_MAX_VALUES,
					       watch_field(followed->watch, i)->text);
	for (size_t i = 0; i < STATE_KIND_COUNT; i++)
		if (followed->full >> i & 1)
			g_string_append_printf(caps, ", %u %s", kinds[i].max, kinds[i].plural);
	g_autofree char *sentence =
		caps->len ? g_strdup_printf("It hit its cap of %s.", caps->str + 2) : NULL;
	store_set_watch(states->run->store, &(struct store_watch){ number, text, sentence });
}

void states_follow(struct states *states, const struct watch *watch)
{
	struct followed *followed = &states->followed[states->count];

	followed->watch = watch;
	for (size_t i = 0; i < watch->fields->len; i++)
		followed->dropped |= (uint64_t)(followed->values[i] >= STATES_MAX_VALUES) << i;
	for (size_t i = 0; i < STATE_KIND_COUNT; i++)
		followed->full |= (followed->kept[i] >= kinds[i].max) << i;
	if (!followed->kept[STATE_VALUE])
		store_watch(states, states->count);
	states->count++;
}

static void hit_cap(struct states *states, unsigned watch, enum state_kind kind)
{
	struct followed *followed = &states->followed[watch];

	if (followed->full >> kind & 1)
		return;
	followed->full |= 1 << kind;
	store_watch(states, watch);
	run_say(states->run,
		"the watch on %s hit its cap of %u %s; more are no signal, so mask or leave out "
		"what varies most",
		followed->watch->function, kinds[kind].max, kinds[kind].plural);
}

static void drop_field(struct states *states, unsigned watch, size_t field)
{
	struct followed *followed = &states->followed[watch];

	followed->dropped |= 1ull << field;
	store_watch(states, watch);
	run_say(states->run,
		"the watch on %s hit its cap of %d values of %s, which is no signal from now on; "
		"if it is a counter or a pointer, mask it or leave it out",
		followed->watch->function, STATES_MAX_VALUES,
		watch_field(followed->watch, field)->text);
}

/* Campaigns store these hashes, so this must not change. */
static uint64_t mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15;
	hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
	return hash ^ hash >> 29;
}

static struct store_state row_of(unsigned watch, enum state_kind kind, uint64_t hash)
{
	return (struct store_state){ .signal = mix(mix(hash, kind), watch) | STATES_MARK,
				     .watch = watch,
				     .kind = kind };
}

/* NULL if @row is new, and past a cap. */
static struct piece *offer(struct reading *reading, const struct store_state *row)
{
	const struct followed *followed = &reading->states->followed[row->watch];
	struct piece *piece = find(reading->states, row->signal);
	unsigned max = kinds[row->kind].max;

	if (!piece && (followed->kept[row->kind] >= max ||
		       followed->seen[row->kind] >= STATES_SEEN_PER_KEPT * max)) {
		hit_cap(reading->states, row->watch, row->kind);
		return NULL;
	}
	g_array_append_val(reading->signals, row->signal);
	return piece ?: add_piece(reading->states, row);
}

static char *describe(const struct followed *followed, const struct hit *hit, const uint64_t *raw)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < followed->watch->fields->len; i++) {
		const struct watch_field *field = watch_field(followed->watch, i);

		g_string_append_printf(text, "%s%s = ", i ? "\n" : "", field->text);
		if (followed->dropped >> i & 1)
			g_string_append(text, "any");
		else if (hit->absent >> i & 1)
			g_string_append(text, "absent");
		else
			watch_print_value(field, watch_value(field, raw[i]), text);
	}
	return g_string_free(text, false);
}

/* Returns the signal of the state, or 0 if it is past the cap. */
static uint64_t read_state(struct reading *reading, const struct hit *hit, const uint64_t *raw)
{
	struct followed *followed = &reading->states->followed[hit->watch];
	uint64_t hash = 0;

	for (size_t i = 0; i < followed->watch->fields->len; i++) {
		if (followed->dropped >> i & 1)
			continue;
		bool absent = hit->absent >> i & 1;
		uint64_t value = absent ? 0 : watch_value(watch_field(followed->watch, i), raw[i]);
		struct store_state row =
			row_of(hit->watch, STATE_VALUE, mix(mix(1 + absent, i << 2), value));

		row.field = i;
		if (followed->values[i] >= STATES_MAX_VALUES &&
		    !find(reading->states, row.signal)) {
			drop_field(reading->states, hit->watch, i);
			continue;
		}
		offer(reading, &row);
		hash = mix(hash, row.signal);
	}
	struct store_state row = row_of(hit->watch, STATE_TUPLE, hash);
	struct piece *piece = offer(reading, &row);
	if (piece && !piece->kept && !piece->row.text)
		piece->row.text = describe(followed, hit, raw);
	return piece ? row.signal : 0;
}

static struct subject *subject_of(struct reading *reading, const struct hit *hit)
{
	struct subject *subject = reading->subjects;

	for (; subject < reading->subjects + reading->subject_count; subject++)
		if (subject->address == hit->subject && subject->watch == hit->watch)
			return subject;
	if (reading->subject_count == STATES_MAX_OBJECTS)
		return NULL;
	reading->subject_count++;
	*subject = (struct subject){ .address = hit->subject, .watch = hit->watch };
	return subject;
}

static void read_history(struct reading *reading, struct subject *subject, uint64_t state)
{
	if (state == subject->last)
		return;
	if (state && subject->last) {
		uint64_t hash = mix(mix(1, subject->last), state);
		struct store_state step = row_of(subject->watch, STATE_STEP, hash);
		struct store_state trail =
			row_of(subject->watch, STATE_TRAIL, mix(hash, subject->before));

		step.from = subject->last;
		step.to = state;
		if (offer(reading, &step) && subject->before)
			offer(reading, &trail);
	}
	subject->before = subject->last;
	subject->last = state;
}

/* A call's edges must stay contiguous, so they move to the end. */
static void credit_call(struct job *job, size_t call, GArray *signals)
{
	struct call_result *result = &job->results[call];

	if (job->traced_call == WIRE_EVERY_CALL || job->traced_call == (int)call) {
		g_array_append_vals(signals, job_edges(job, call), result->edge_count);
		result->first_edge = job->edges->len;
		result->edge_count = signals->len;
		g_array_append_vals(job->edges, signals->data, signals->len);
	}
	g_array_set_size(signals, 0);
}

void states_credit(struct states *states, struct job *job)
{
	if (!job->hits || !job->hits->len)
		return;
	g_autoptr(GArray) signals = signal_set_new();
	struct reading reading = { .states = states, .signals = signals };
	const struct hit *hit = (const struct hit *)job->hits->data;

	for (const struct hit *end = hit + job->hits->len; hit < end; hit++) {
		if (hit->watch < states->count) {
			struct subject *subject = subject_of(&reading, hit);
			uint64_t state = read_state(&reading, hit, job_raw_values(job, hit));

			if (subject)
				read_history(&reading, subject, state);
		}
		if (hit + 1 == end || hit[1].call != hit->call)
			credit_call(job, hit->call, signals);
	}
}

unsigned states_gain(const struct states *states, uint64_t signal)
{
	const struct piece *piece = find(states, signal);

	if (!piece || piece->kept)
		return 0;
	const struct followed *followed = &states->followed[piece->row.watch];
	enum state_kind kind = piece->row.kind;

	if (followed->kept[kind] >= kinds[kind].max ||
	    (kind == STATE_VALUE && followed->dropped >> piece->row.field & 1))
		return 0;
	return kinds[kind].weight;
}

void states_keep(struct states *states, uint64_t signal, const char *program)
{
	if (!states_gain(states, signal))
		return;
	struct piece *piece = find(states, signal);
	struct store_state row = piece->row;

	piece->kept = true;
	states->followed[row.watch].kept[row.kind]++;
	row.program = program;
	store_add_state(states->run->store, &row);
}
