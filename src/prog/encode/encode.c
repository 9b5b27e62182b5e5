#include "prog/encode/encode.h"

#include "prog/check/expect.h"
#include "prog/core/arg.h"
#include "prog/core/results.h"
#include "prog/disks/disk_calls.h"
#include "prog/encode/render.h"
#include "prog/encode/replies.h"
#include "wire/ack.h"

#include <string.h>

static const uint8_t wire_formats[] = {
	[FORMAT_NATIVE] = WIRE_NATIVE,   [FORMAT_BIG_ENDIAN] = WIRE_BIG_ENDIAN,
	[FORMAT_DECIMAL] = WIRE_DECIMAL, [FORMAT_HEX] = WIRE_HEX,
	[FORMAT_OCTAL] = WIRE_OCTAL,
};

struct encoder {
	GByteArray *out;
	unsigned worker;
	const uint16_t *slots; /* by result id */
	uint32_t leaves;
	unsigned timeout_ms;
	bool remote_cover;
	size_t image_room;
	bool has_patches, has_fetches; /* of the call at hand */
};

/* A zeroed operation, which moves when the next one is added. */
static void *add_op(struct encoder *encoder, enum wire_op_kind kind, size_t size)
{
	size_t start = encoder->out->len;

	size = round_up(size, 8);
	g_byte_array_set_size(encoder->out, start + size);

	struct wire_op *op = memset(encoder->out->data + start, 0, size);
	*op = (struct wire_op){ .kind = kind, .size = size };
	return op;
}

static struct wire_value wire_value(const struct encoder *encoder, const struct arg *arg,
				    uint64_t constant)
{
	return (struct wire_value){ .constant = constant,
				    .addend = arg->addend,
				    .divisor = arg->divisor,
				    .slot = encoder->slots[arg->uses] };
}

/* The worker can put back only what is mapped from WIRE_MAPPING_OFFSET on. */
static bool may_outlast_program(const struct arg *vma)
{
	/* NULL lets the kernel choose the address, which is outside the area. */
	return vma->value < WIRE_MAPPING_OFFSET && vma->dir != DIR_OUT;
}

static bool add_data(const struct place *place, void *data)
{
	struct encoder *encoder = data;
	const struct arg *arg = place->arg;

	encoder->has_patches |= arg->uses && place->in_memory;
	encoder->has_fetches |= encoder->slots[arg->defines] != 0;
	if (arg->type->kind == TYPE_VMA && may_outlast_program(arg))
		encoder->leaves |= WIRE_LEAVES_PROCESS;
	if (place_is_image(place))
		return false;
	if (!arg_has_pointee(arg) || !arg_has_input(arg->children))
		return true;

	size_t length = arg_size(arg->children);
	if (length) {
		struct wire_data *op = add_op(encoder, WIRE_OP_DATA, sizeof(*op) + length);

		op->offset = arg->value;
		op->length = length;
		render_pointee(place, encoder->worker, op->bytes);
	}
	return true;
}

static bool add_patch(const struct place *place, void *data)
{
	struct encoder *encoder = data;
	const struct arg *arg = place->arg;

	if (arg->uses && place->in_memory && arg->dir != DIR_OUT) {
		struct wire_patch *op = add_op(encoder, WIRE_OP_PATCH, sizeof(*op));

		op->offset = place->offset;
		op->length = arg->size ?: arg->type->size;
		op->format = wire_formats[arg->type->format];
		op->value = wire_value(encoder, arg, render_value(arg, encoder->worker));
	}
	return true;
}

static bool add_fetch(const struct place *place, void *data)
{
	struct encoder *encoder = data;
	const struct arg *arg = place->arg;

	if (encoder->slots[arg->defines] && place->in_memory) {
		struct wire_fetch *op = add_op(encoder, WIRE_OP_FETCH, sizeof(*op));

		op->offset = place->offset;
		op->length = arg->size ?: arg->type->size;
		op->format = wire_formats[arg->type->format];
		op->slot = encoder->slots[arg->defines];
	}
	return true;
}

static void add_canaries(struct encoder *encoder, const struct expectation *expectation)
{
	size_t size = expectation->canary_count * sizeof(*expectation->canaries);
	struct wire_canaries *op = add_op(encoder, WIRE_OP_CANARIES, sizeof(*op) + size);

	op->count = expectation->canary_count;
	memcpy(op->offsets, expectation->canaries, size);
}

static void add_want_ack(struct encoder *encoder, const struct prog *prog, size_t index)
{
	struct wire_want_ack *op = add_op(encoder, WIRE_OP_WANT_ACK, sizeof(*op));

	op->send = prog_syscall(prog, index)->netlink_send;
	op->may_consume = replies_are_unread(prog, index);
}

static void add_image(struct encoder *encoder, const struct call *call, size_t argument)
{
	g_autoptr(GByteArray) pack = call_pack_image(call, &encoder->image_room);

	if (!pack)
		return;
	struct wire_image *op = add_op(encoder, WIRE_OP_IMAGE, sizeof(*op) + pack->len);
	op->argument = argument;
	memcpy(op->bytes, pack->data, pack->len);
}

static struct wire_call *add_call_op(struct encoder *encoder, const struct syscall *syscall)
{
	struct wire_call *op = add_op(encoder, WIRE_OP_CALL,
				      sizeof(*op) + syscall->arg_count * sizeof(op->args[0]));

	op->number = syscall->pseudo ? syscall->pseudo - 1 : syscall->number;
	op->flags = (syscall->arch == ARCH_32 ? WIRE_CALL_32 : 0) |
		    (syscall->pseudo ? WIRE_CALL_PSEUDO : 0) |
		    (syscall->forks ? WIRE_CALL_FORKS : 0);
	op->child_ms = syscall->child_ms;
	op->timeout_ms = syscall->timeout_ms;
	encoder->timeout_ms = MAX(encoder->timeout_ms, syscall->timeout_ms);
	op->arg_count = syscall->arg_count;
	return op;
}

bool encode_withholds(const struct prog *prog, size_t index)
{
	if (!(prog_syscall(prog, index)->leaves & (WIRE_LEAVES_TAP | WIRE_LEAVES_LOCKERS)))
		return false;
	for (size_t i = 0; i < prog->length; i++)
		if (prog_syscall(prog, i)->leaves & WIRE_LEAVES_NETWORK)
			return true;
	return false;
}

bool encode_is_async(const struct prog *prog, size_t index)
{
	const struct call *call = prog->calls[index];

	return call->async && !call->fail_nth && !call->syscall->forks;
}

static void add_call(struct encoder *encoder, const struct prog *prog, size_t index,
		     const struct expectation *expectation)
{
	const struct call *call = prog->calls[index];
	const int image_argument = syscall_image_argument(call->syscall);

	encoder->leaves |= call->syscall->leaves;
	encoder->remote_cover |= call->syscall->remote_cover;
	encoder->has_patches = encoder->has_fetches = false;
	walk_call(call, add_data, encoder);
	if (encoder->has_patches)
		walk_call(call, add_patch, encoder);
	if (expectation->canary_count)
		add_canaries(encoder, expectation);
	if (call->syscall->netlink_send)
		add_want_ack(encoder, prog, index);
	if (image_argument >= 0)
		add_image(encoder, call, image_argument);

	struct wire_call *op = add_call_op(encoder, call->syscall);
	if (encode_withholds(prog, index))
		op->number = WIRE_NO_SUCH_CALL;
	op->fail_nth = call->fail_nth;
	op->hold = call->hold;
	op->flags |= (encode_is_async(prog, index) ? WIRE_CALL_ASYNC : 0) |
		     (call->unprivileged ? WIRE_CALL_UNPRIVILEGED : 0);
	op->slot = encoder->slots[call->defines];
	for (size_t i = 0; i < op->arg_count; i++) {
		const struct arg *arg = arg_in_register(call, i);

		if ((int)i != image_argument)
			op->args[i] =
				wire_value(encoder, arg, render_register(arg, encoder->worker));
	}
	if (encoder->has_fetches)
		walk_call(call, add_fetch, encoder);
}

/* The result goes where its kind is taken. The other arguments are consts. */
static void add_cleanup(struct encoder *encoder, const struct resource *resource, uint16_t slot)
{
	const struct syscall *syscall = resource->cleanup;
	struct wire_call *op = add_call_op(encoder, syscall);

	op->flags |= WIRE_CALL_CLEANUP;
	for (size_t i = 0; i < syscall->arg_count; i++) {
		const struct type *type = syscall->args[i].type;
		struct arg arg = { .type = type, .value = type_default(type) };

		op->args[i].constant = render_register(&arg, encoder->worker);
		if (type->kind == TYPE_RESOURCE)
			op->args[i].slot = slot;
	}
}

void prog_encode(const struct prog *prog, unsigned worker, GByteArray *out)
{
	g_autofree struct result *results = results_list(prog);
	g_autofree uint16_t *slots = g_new0(uint16_t, prog->id_limit);
	struct encoder encoder = {
		.out = out, .worker = worker, .slots = slots, .image_room = WIRE_MAX_IMAGES_SIZE
	};
	struct expectation expectations[WIRE_MAX_CALLS];
	uint16_t slot_count = 0;

	prog_expect(prog, expectations);
	for (size_t id = 1; id < prog->id_limit; id++) {
		if (result_needs_slot(&results[id]))
			slots[id] = ++slot_count;
	}

	g_byte_array_set_size(out, sizeof(struct wire_program));
	for (size_t i = 0; i < prog->length; i++)
		add_call(&encoder, prog, i, &expectations[i]);
	/* Newest first, since it may depend on an older one. */
	for (size_t id = prog->id_limit; --id;) {
		if (results[id].resource && results[id].resource->cleanup)
			add_cleanup(&encoder, results[id].resource, slots[id]);
	}

	struct wire_program header = { .leaves = encoder.leaves,
				       .call_count = prog->length,
				       .remote_cover = encoder.remote_cover,
				       .timeout_ms = encoder.timeout_ms };
	memcpy(out->data, &header, sizeof(header));
}
