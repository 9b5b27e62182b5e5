#include "prog/generate/numbers.h"

#include "prog/core/arg.h"
#include "prog/generate/random.h"

uint64_t number_interesting(struct rng *rng)
{
	static const uint64_t edges[] = {
		INT8_MAX,  UINT8_MAX,  INT16_MAX, UINT16_MAX, WIRE_PAGE_SIZE, 2 * WIRE_PAGE_SIZE,
		INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX, 1ull << 31,     1ull << 63,
	};
	unsigned roll = rng_below(rng, 100);

	if (roll < 17)
		return 0;
	if (roll < 32)
		return 1;
	if (roll < 62)
		return 2 + random_low(rng, 15);
	if (roll < 70)
		return rng_below(rng, 256);
	if (roll < 80)
		return 1ull << random_low(rng, 24);
	if (roll < 88)
		return random_element(rng, edges);
	if (roll < 91)
		return -random_low(rng, 16) - 1;

	uint64_t power = 1ull << random_low(rng, 64);
	if (roll < 97)
		return power - 1 + rng_below(rng, 3);
	return rng_next(rng);
}

static uint64_t generate_in_range(struct rng *rng, const struct type *type)
{
	uint64_t step = MAX(type->step, 1), last = (type->max - type->min) / step;
	unsigned roll = rng_below(rng, 100);

	if (roll < 4)
		return type->min;
	if (roll < 11)
		return type->min + last * step;
	if (roll < 65 && last > 32) {
		uint64_t value = number_interesting(rng);

		return type_allows(type, value) ? value : type->min + random_low(rng, 32) * step;
	}
	return type->min + rng_below(rng, last + (last != UINT64_MAX)) * step;
}

static uint64_t any_flag(struct rng *rng, const struct type *type)
{
	return type->flags.values[rng_below(rng, type->flags.count)];
}

static uint64_t generate_flags(struct rng *rng, const struct type *type)
{
	bool combine = type_flags_combine(type);
	unsigned roll = rng_below(rng, 100);
	uint64_t value = any_flag(rng, type);

	if (roll < (type->flags.is_open ? 12 : 1))
		return number_interesting(rng) & type_mask(type);
	if (type->flags.is_open)
		return value;
	if (roll < 2)
		return value | 1ull << rng_below(rng, type_bits(type));
	if (roll < (combine ? 22 : 4))
		return 0;
	if (roll < (combine ? 58 : 94))
		return value;
	for (uint64_t more = 1 + random_low(rng, combine ? 5 : 2); more; more--)
		value |= any_flag(rng, type);
	return value;
}

uint64_t number_generate(struct rng *rng, const struct type *type)
{
	if (type->kind == TYPE_FLAGS)
		return generate_flags(rng, type);
	if (type->ranged)
		return generate_in_range(rng, type);
	return number_interesting(rng) & type_mask(type);
}

static uint64_t mutate_slightly(struct rng *rng, const struct type *type, uint64_t value)
{
	if (type->kind == TYPE_FLAGS && !type->flags.is_open)
		return type_flags_combine(type) ? value ^ any_flag(rng, type) : any_flag(rng, type);

	uint64_t step = type->kind == TYPE_INT ? MAX(type->step, 1) : 1;
	uint64_t distance = (1 + random_low(rng, 4)) * step;
	if (rng_one_in(rng, 3))
		value ^= 1ull << random_low(rng, type_bits(type));
	else
		value += rng_one_in(rng, 2) ? distance : -distance;
	if (!type->ranged)
		return value & type_mask(type);
	return type_allows(type, value) ? value : generate_in_range(rng, type);
}

uint64_t number_mutate(struct rng *rng, const struct type *type, uint64_t value)
{
	uint64_t changed = value;

	for (int tries = 0; tries < 4 && changed == value; tries++)
		changed = rng_one_in(rng, 2) ? mutate_slightly(rng, type, value)
					     : number_generate(rng, type);
	return changed;
}
