#include "vm/transport/observation.h"

#include <string.h>

void observation_encode(const struct observation *observation, GByteArray *program)
{
	struct wire_observe op = { .op = { WIRE_OP_OBSERVE, sizeof(op) },
				   .size = observation->size };
	const size_t length = program->len - sizeof(struct wire_program);

	g_strlcpy(op.folder, observation->folder ?: "", sizeof(op.folder));
	g_byte_array_set_size(program, program->len + sizeof(op));

	uint8_t *first = program->data + sizeof(struct wire_program);
	memmove(first + sizeof(op), first, length);
	memcpy(first, &op, sizeof(op));
}

bool observation_take(struct job *job, const struct wire_observed *record, size_t size)
{
	struct observation *observation = job ? job->observation : NULL;
	struct wire_observed in;

	if (!observation || size < sizeof(in))
		return false;
	memcpy(&in, record, sizeof(in));
	if (!observation->bytes)
		observation->bytes = g_byte_array_new();
	if (in.job != job->id || in.length > size - sizeof(in) ||
	    in.length > WIRE_MAX_OBSERVED - observation->bytes->len)
		return false;
	g_byte_array_append(observation->bytes, record->bytes, in.length);
	observation->touched = in.touched;
	observation->written = in.written;
	return true;
}
