#include "fuzz/learn/discover/commands.h"

#include "fuzz/learn/discover/kinds.h"
#include "prog/core/arg.h"

#include <fcntl.h>
#include <linux/ioctl.h>

#define PER_PROGRAM 40     /* commands */
#define MAX_COMMANDS 24000 /* that are tried on one device */
#define MAX_PASSES 5
#define MAX_SWEEPS 8        /* of one device, with the argument of an example */
#define MAX_OPERATIONS 192  /* of one device */
#define FEW_NUMBERS 6       /* cases of a switch that may share their code */
#define FEWEST_OWN_BLOCKS 3 /* of a command that is refused like any other, and not in the code */
#define REFUSED_NUMBERS 100 /* with one error; no driver has so many commands */
#define GUESSED_SIZE 64     /* for a driver that takes the size from the command */
#define LARGEST_SIZE 8192

#define ROW(command) ((command) & ~(uint32_t)_IOC_NRMASK)
#define ERRORS 256 /* higher ones are folded in */

struct candidate {
	uint32_t command;
	bool is_in_code, is_due, is_tried, is_known;
	struct reply reply;
	GArray *blocks;  /* near the driver */
	uint32_t digest; /* of those and the error */
};

/* The distinct numbers, by _IOC_NR, that have something in common. */
struct numbers {
	uint64_t bits[4];
};

struct sweep {
	struct session *session;
	const struct prog *opening;
	unsigned per_program;
	const struct call *pattern; /* whose argument each command gets; or NULL */
	GPtrArray *candidates;
	GHashTable *by_command;
	GHashTable *reachers;  /* by location: struct numbers; for blocks far away, none */
	GHashTable *rows;      /* that have been added whole */
	uint64_t runs, blocks; /* of all commands so far */
	struct numbers errors[ERRORS];
	int foreign_error;              /* that commands of other drivers get; or 0 */
	bool types[1 << _IOC_TYPEBITS]; /* of known commands */
};

static void numbers_add(struct numbers *numbers, uint32_t command)
{
	numbers->bits[_IOC_NR(command) / 64] |= 1ull << _IOC_NR(command) % 64;
}

static unsigned numbers_count(const struct numbers *numbers)
{
	unsigned count = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(numbers->bits); i++)
		count += __builtin_popcountll(numbers->bits[i]);
	return count;
}

static void candidate_free(void *data)
{
	struct candidate *candidate = data;

	g_array_unref(candidate->blocks);
	g_free(candidate);
}

static void add(struct sweep *sweep, uint32_t command, bool is_in_code)
{
	struct candidate *candidate =
		g_hash_table_lookup(sweep->by_command, GUINT_TO_POINTER(command));

	/* Those would act on the node itself, such as to make it immutable. */
	if (!candidate && sweep->candidates->len < MAX_COMMANDS &&
	    !g_hash_table_contains(sweep->session->any_file_commands, GUINT_TO_POINTER(command))) {
		candidate = g_new(struct candidate, 1);
		*candidate =
			(struct candidate){ command, .is_due = true,
					    .blocks = g_array_new(false, false, sizeof(uint32_t)) };
		g_ptr_array_add(sweep->candidates, candidate);
		g_hash_table_insert(sweep->by_command, GUINT_TO_POINTER(command), candidate);
	}
	if (candidate)
		candidate->is_in_code |= is_in_code;
}

static bool is_well_formed(uint64_t value)
{
	const uint32_t command = value;

	return _IOC_TYPE(command) && !_IOC_DIR(command) == !_IOC_SIZE(command) &&
	       _IOC_SIZE(command) <= LARGEST_SIZE;
}

static void add_constants(struct sweep *sweep, const GArray *constants)
{
	for (size_t i = 0; i < constants->len; i++) {
		const struct operand *constant = &g_array_index(constants, struct operand, i);

		if (constant->size < sizeof(uint32_t))
			continue;
		/* One with a direction and no size has had its size masked off. */
		const bool is_masked = _IOC_DIR(constant->value) && !_IOC_SIZE(constant->value);

		for (unsigned size = MODEL_WORD; is_masked && size <= GUESSED_SIZE; size *= 2)
			add(sweep, constant->value | size << _IOC_SIZESHIFT, false);
		add(sweep, constant->value, !is_masked);
		add(sweep, constant->value - 1, false);
		add(sweep, constant->value + 1, false);
	}
}

static void add_row(struct sweep *sweep, uint32_t command)
{
	if (g_hash_table_add(sweep->rows, GUINT_TO_POINTER(ROW(command))))
		for (uint32_t number = 0; number <= _IOC_NRMASK; number++)
			add(sweep, ROW(command) | number, false);
}

/* A handler may look its commands up in a table. */
static void add_from_tables(struct sweep *sweep, unsigned type)
{
	g_autoptr(GArray) sections = driver_code_data(sweep->session->code, false);

	for (size_t i = 0; i < sections->len; i++) {
		const struct object_section *section =
			&g_array_index(sections, struct object_section, i);

		for (size_t at = 0; at + sizeof(uint32_t) <= section->size;
		     at += sizeof(uint32_t)) {
			uint32_t word;

			memcpy(&word, section->data + at, sizeof(word));
			if (_IOC_TYPE(word) == type && is_well_formed(word) &&
			    !strstr(section->name, ".str"))
				add(sweep, word, true);
		}
	}
}

static void see_block(struct sweep *sweep, struct candidate *candidate, uint32_t location,
		      GArray *constants)
{
	const struct driver_code *code = sweep->session->code;
	void *key = GUINT_TO_POINTER(location);
	struct numbers *reachers;

	if (!g_hash_table_lookup_extended(sweep->reachers, key, NULL, (void **)&reachers)) {
		reachers = driver_code_is_near(code, location) ? g_new0(struct numbers, 1) : NULL;
		g_hash_table_insert(sweep->reachers, key, reachers);
		if (reachers)
			driver_code_block_constants(code, location, constants);
	}
	if (!reachers)
		return;
	numbers_add(reachers, candidate->command);
	g_array_append_val(candidate->blocks, location);
	candidate->digest += wire_edge_hash(location) >> 32;
}

static void see_call(struct sweep *sweep, const struct job *job, size_t index, GArray *constants)
{
	const uint32_t command = job->prog->calls[index]->args[1].value;
	struct candidate *candidate =
		g_hash_table_lookup(sweep->by_command, GUINT_TO_POINTER(command));

	candidate->is_tried = true;
	candidate->is_due = false;
	g_array_set_size(candidate->blocks, 0);
	candidate->reply = trial_reply(sweep->session, job, index);
	candidate->digest = candidate->reply.error;
	sweep->runs++;
	sweep->blocks += candidate->reply.blocks;
	/* Only a command that the driver knows can crash it, or hang. */
	candidate->is_known = !candidate->reply.returned;
	if (candidate->reply.returned)
		numbers_add(&sweep->errors[candidate->reply.error % ERRORS], command);
	for (size_t i = 0; i < job->results[index].edge_count; i++)
		if (!wire_edge_is_remote(job_edges(job, index)[i]))
			see_block(sweep, candidate, wire_edge_to(job_edges(job, index)[i]),
				  constants);
}

/* Each command gets zeros of its own, in case it takes a pointer. */
static GPtrArray *pack_due(const struct sweep *sweep)
{
	GPtrArray *jobs = trials_new();
	struct prog *prog = NULL;
	unsigned count = 0;

	for (size_t i = 0; i <= sweep->candidates->len; i++) {
		const struct candidate *candidate =
			i < sweep->candidates->len ? sweep->candidates->pdata[i] : NULL;

		if (prog && (!candidate || count == sweep->per_program)) {
			g_ptr_array_add(jobs, trial_new(g_steal_pointer(&prog)));
			job_observe(jobs->pdata[jobs->len - 1], 0, NULL);
			count = 0;
		}
		if (!candidate || !candidate->is_due)
			continue;
		prog = prog ?: prog_clone(sweep->opening);

		struct call *call =
			sweep->pattern ? program_add_copy(prog, sweep->pattern)
				       : program_add_probe(sweep->session, prog, "ioctl", NULL, 0);
		arg_set_number(&call->args[1], candidate->command);
		if (!sweep->pattern)
			arg_set_number(&call->args[2], WINDOW_ADDRESS + count * 512ull);
		count++;
	}
	return jobs;
}

/* The commands behind one that did not return are left for the next time. Returns how many ran. */
static size_t try_due(struct sweep *sweep)
{
	g_autoptr(GPtrArray) jobs = pack_due(sweep);
	g_autoptr(GArray) constants = g_array_new(false, false, sizeof(struct operand));
	const size_t first = prog_length(sweep->opening);
	size_t count = 0;

	trials_run(sweep->session, jobs);
	for (size_t i = 0; i < jobs->len && !session_is_cut_off(sweep->session); i++) {
		const struct job *job = jobs->pdata[i];

		if (!sweep->pattern && call_result_error(&job->results[first - 1]))
			continue;
		for (size_t j = first; j < prog_length(job->prog) && job->results[j - 1].returned;
		     j++, count++)
			see_call(sweep, job, j, constants);
	}
	add_constants(sweep, constants);
	return count;
}

/* A handler may refuse its low numbers with one error, and its high ones with another. */
static int find_foreign_error(const struct sweep *sweep)
{
	unsigned types[ERRORS] = { 0 };

	for (unsigned type = 1; type <= _IOC_TYPEMASK; type++) {
		const struct candidate *first =
			g_hash_table_lookup(sweep->by_command, GUINT_TO_POINTER(_IO(type, 0)));
		const struct candidate *second =
			g_hash_table_lookup(sweep->by_command, GUINT_TO_POINTER(_IO(type, 1)));

		if (first && second && first->reply.error && first->digest == second->digest &&
		    ++types[first->reply.error % ERRORS] >= REFUSED_NUMBERS)
			return first->reply.error;
	}
	return 0;
}

static bool is_refusal(const struct sweep *sweep, int error)
{
	return error == ENOTTY || (error && error == sweep->foreign_error) ||
	       numbers_count(&sweep->errors[error % ERRORS]) >= REFUSED_NUMBERS;
}

/* The tests that lead to a case are also run by the commands beside it, but its code is not. */
static bool is_recognised(const struct sweep *sweep, const struct candidate *candidate)
{
	unsigned own_blocks = 0;

	for (size_t i = 0; i < candidate->blocks->len; i++)
		own_blocks +=
			numbers_count(g_hash_table_lookup(
				sweep->reachers,
				GUINT_TO_POINTER(g_array_index(candidate->blocks, uint32_t, i)))) <=
			FEW_NUMBERS;
	return candidate->is_tried &&
	       (!candidate->reply.returned || !is_refusal(sweep, candidate->reply.error) ||
		(candidate->is_in_code
			 ? own_blocks
			 : own_blocks >= FEWEST_OWN_BLOCKS &&
				   candidate->blocks->len >=
					   sweep->blocks / sweep->runs + FEWEST_OWN_BLOCKS));
}

static bool reaches_driver(const struct candidate *candidate)
{
	return candidate->is_known && (candidate->blocks->len || !candidate->reply.returned);
}

/* A handler that ignores part of a command answers many alike, and one of those is enough. */
static bool is_preferred(const struct candidate *one, const struct candidate *other)
{
	if (one->is_in_code != other->is_in_code)
		return one->is_in_code;
	if (!one->reply.error != !other->reply.error)
		return !one->reply.error;
	if (one->blocks->len != other->blocks->len)
		return one->blocks->len > other->blocks->len;
	return abs((int)_IOC_SIZE(one->command) - GUESSED_SIZE) <
	       abs((int)_IOC_SIZE(other->command) - GUESSED_SIZE);
}

static bool has_better_twin(const GPtrArray *known, size_t index)
{
	const struct candidate *one = known->pdata[index];

	for (size_t i = 0; i < known->len; i++) {
		const struct candidate *other = known->pdata[i];
		const bool is_alike = one->digest == other->digest;

		if (i == index || _IOC_NR(one->command) != _IOC_NR(other->command) ||
		    (!is_alike &&
		     (one->is_in_code || _IOC_TYPE(one->command) != _IOC_TYPE(other->command))))
			continue;
		if (is_preferred(other, one) || (!is_preferred(one, other) && i < index))
			return true;
	}
	return false;
}

/* The commands that the driver knows, with one of each set of twins. */
static GPtrArray *judge(struct sweep *sweep)
{
	g_autoptr(GPtrArray) known = g_ptr_array_new();
	GPtrArray *distinct = g_ptr_array_new();

	sweep->foreign_error = find_foreign_error(sweep);
	for (size_t i = 0; i < sweep->candidates->len; i++) {
		struct candidate *candidate = sweep->candidates->pdata[i];

		candidate->is_known = is_recognised(sweep, candidate);
		if (reaches_driver(candidate))
			g_ptr_array_add(known, candidate);
	}
	for (size_t i = 0; i < known->len; i++)
		if (!has_better_twin(known, i))
			g_ptr_array_add(distinct, known->pdata[i]);
	return distinct;
}

static void add_relatives(struct sweep *sweep, const GPtrArray *known)
{
	for (size_t i = 0; i < known->len; i++) {
		const uint32_t command = ((const struct candidate *)known->pdata[i])->command;
		const unsigned type = _IOC_TYPE(command);

		add_row(sweep, command);
		if (sweep->types[type])
			continue;
		sweep->types[type] = true;
		add_row(sweep, _IO(type, 0));
		add_row(sweep, _IOC(_IOC_READ | _IOC_WRITE, type, 0, GUESSED_SIZE));
		add_from_tables(sweep, type);
	}
}

static void add_first(struct sweep *sweep)
{
	g_autoptr(GArray) constants = g_array_new(false, false, sizeof(struct operand));

	driver_code_constants(sweep->session->code, constants);
	add_constants(sweep, constants);
	add_row(sweep, 0);
	for (unsigned type = 0; type <= _IOC_TYPEMASK; type++) {
		add(sweep, _IO(type, 0), false);
		add(sweep, _IO(type, 1), false);
	}
}

static bool is_known(uint32_t command, void *data)
{
	const struct sweep *sweep = data;
	const struct candidate *candidate =
		g_hash_table_lookup(sweep->by_command, GUINT_TO_POINTER(command));

	return candidate && candidate->is_known;
}

static void add_operation(struct session *session, struct device *device, uint32_t command)
{
	if (device->operations->len < MAX_OPERATIONS &&
	    !kinds_describe(session->spec.base, device, command))
		model_operation(session->model, device, OPERATION_IOCTL, command);
}

/* Whether one of its commands is like @command in the bits of @mask. */
static bool has_command(const struct device *device, uint32_t command, uint32_t mask)
{
	for (size_t i = 0; i < device->operations->len; i++) {
		const struct operation *operation = device->operations->pdata[i];

		if (operation->kind == OPERATION_IOCTL && !((operation->number ^ command) & mask))
			return true;
	}
	return false;
}

/* Such as the four letters that name a format of pixels. */
static bool is_text(uint32_t value)
{
	for (int shift = 0; shift < 32; shift += 8)
		if (!g_ascii_isalnum(value >> shift) && (uint8_t)(value >> shift) != ' ')
			return false;
	return true;
}

/* A handler may check its argument, or its state, before it looks at the command. */
static void add_untested(struct session *session, struct device *device, uint32_t location)
{
	const struct textmap_function function = driver_code_function_near(session->code, location);
	g_autoptr(GArray) constants = g_array_new(false, false, sizeof(struct operand));

	if (!function.name ||
	    !g_hash_table_add(session->read_functions,
			      g_strdup_printf("%s %x", device->name, function.location)))
		return;
	driver_code_function_constants(session->code, &function, constants);
	for (size_t i = 0; i < constants->len; i++) {
		const struct operand *constant = &g_array_index(constants, struct operand, i);

		if (constant->size == sizeof(uint32_t) && is_well_formed(constant->value) &&
		    !is_text(constant->value) &&
		    has_command(device, constant->value, _IOC_TYPEMASK << _IOC_TYPESHIFT))
			add_operation(session, device, constant->value);
	}
}

static int compare_commands(const void *left, const void *right)
{
	const uint32_t a = (*(struct candidate *const *)left)->command;
	const uint32_t b = (*(struct candidate *const *)right)->command;

	return (uint16_t)a - (uint16_t)b ?: (int)(a >> 16) - (int)(b >> 16);
}

/* Another command of its program may have made one behave as no other does. */
static void try_known_alone(struct sweep *sweep)
{
	g_autoptr(GPtrArray) known = judge(sweep);

	for (size_t i = 0; i < sweep->candidates->len; i++)
		((struct candidate *)sweep->candidates->pdata[i])->is_due = false;
	for (size_t i = 0; i < known->len; i++) {
		struct candidate *candidate = known->pdata[i];

		candidate->is_due = candidate->reply.returned;
	}
	sweep->per_program = 1;
	try_due(sweep);
}

static void conclude(struct sweep *sweep, struct device *device)
{
	struct session *session = sweep->session;
	g_autoptr(GPtrArray) known = judge(sweep);

	kinds_choose(session->model, device, is_known, sweep);
	g_ptr_array_sort(known, compare_commands);
	for (size_t i = 0; i < known->len; i++)
		add_operation(session, device,
			      ((const struct candidate *)known->pdata[i])->command);
	/* It may check an argument before the number. commands_discover_beside() goes on from here.
	 */
	for (unsigned type = 1; !known->len && !device->operations->len && type <= _IOC_TYPEMASK;
	     type++)
		if (sweep->types[type])
			add_operation(session, device,
				      _IOC(_IOC_READ | _IOC_WRITE, type, 0, GUESSED_SIZE));
	for (size_t i = 0; i < known->len; i++) {
		const GArray *blocks = ((const struct candidate *)known->pdata[i])->blocks;

		for (size_t j = 0; j < blocks->len; j++)
			add_untested(session, device, g_array_index(blocks, uint32_t, j));
	}
}

static struct sweep *sweep_new(struct session *session, const struct prog *opening)
{
	struct sweep *sweep = g_new(struct sweep, 1);

	*sweep = (struct sweep){ .session = session,
				 .opening = opening,
				 .per_program = PER_PROGRAM,
				 .candidates = g_ptr_array_new_with_free_func(candidate_free),
				 .by_command = g_hash_table_new(NULL, NULL),
				 .reachers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
				 .rows = g_hash_table_new(NULL, NULL) };
	return sweep;
}

static void add_described(struct sweep *sweep)
{
	g_autoptr(GArray) described = kinds_list_commands(sweep->session->spec.base);

	for (size_t i = 0; i < described->len; i++)
		add(sweep, g_array_index(described, uint32_t, i), false);
}

static void sweep_free(struct sweep *sweep)
{
	g_hash_table_unref(sweep->rows);
	g_hash_table_unref(sweep->reachers);
	g_hash_table_unref(sweep->by_command);
	g_ptr_array_unref(sweep->candidates);
	g_free(sweep);
}

void commands_discover_common(struct session *session)
{
	g_autoptr(Prog) opening = prog_new();

	program_add_open(session, opening, "/dev/null", O_RDONLY);

	struct sweep *sweep = sweep_new(session, opening);
	add_described(sweep);
	try_due(sweep);
	for (size_t i = 0; i < sweep->candidates->len; i++) {
		const struct candidate *candidate = sweep->candidates->pdata[i];

		if (candidate->reply.error != ENOTTY)
			g_hash_table_add(session->any_file_commands,
					 GUINT_TO_POINTER(candidate->command));
	}
	sweep_free(sweep);
}

void commands_discover(struct session *session, struct device *device, const struct prog *opening)
{
	struct sweep *sweep = sweep_new(session, opening);

	add_first(sweep);
	add_described(sweep);
	for (int pass = 0; pass < MAX_PASSES && try_due(sweep); pass++) {
		g_autoptr(GPtrArray) known = judge(sweep);

		add_relatives(sweep, known);
	}
	try_known_alone(sweep);
	if (!session_is_cut_off(session))
		conclude(sweep, device);
	sweep_free(sweep);
}

void commands_discover_beside(struct session *session, const struct example *example)
{
	const struct operation *operation = session_operation(session, example->prog);
	struct device *device = operation->device;

	if (operation->kind != OPERATION_IOCTL || example->blocks <= device->deepest_sweep ||
	    device->sweeps++ >= MAX_SWEEPS)
		return;
	device->deepest_sweep = example->blocks;

	g_autoptr(Prog) opening = prog_clone(example->prog);
	struct sweep *sweep = sweep_new(session, opening);

	prog_remove(opening, opening->length - 1);
	sweep->pattern = program_last_call(example->prog);
	sweep->per_program = 1;
	add_row(sweep, operation->number);
	try_due(sweep);

	g_autoptr(GPtrArray) known = judge(sweep);
	for (size_t i = 0; i < known->len; i++) {
		const uint32_t command = ((const struct candidate *)known->pdata[i])->command;
		const size_t count = device->operations->len;

		if (!has_command(device, command, UINT16_MAX))
			add_operation(session, device, command);
		if (device->operations->len == count)
			continue;
		model_copy_argument(session->model, device->operations->pdata[count], operation);

		struct prog *prog = prog_clone(example->prog);
		arg_set_number(&program_last_call(prog)->args[1], command);
		g_ptr_array_add(session->waiting, prog);
	}
	sweep_free(sweep);
}

void commands_discover_in(struct session *session, const struct example *example)
{
	const struct call *call = program_last_call(example->prog);
	const size_t last = prog_length(example->prog) - 1;

	for (size_t i = 0; i < session->model->devices->len; i++) {
		struct device *device = session->model->devices->pdata[i];
		const struct operation *operation = session_operation(session, example->prog);
		const bool is_any =
			call->syscall == program_syscall(session, "ioctl", device->name);

		if (!is_any && (!operation || operation->device != device))
			continue;

		g_autoptr(Job) job = trial_run(session, trial_new(prog_clone(example->prog)));

		if (is_any && !example->error && is_well_formed(call->args[1].value))
			add_operation(session, device, call->args[1].value);
		for (size_t j = 0; j < job->results[last].edge_count; j++)
			if (!wire_edge_is_remote(job_edges(job, last)[j]))
				add_untested(session, device,
					     wire_edge_to(job_edges(job, last)[j]));
	}
}
