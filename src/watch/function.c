#include "watch/function.h"

#include "watch/watch.h"

#define WORD sizeof(uint64_t)
#define MAX_WORDS_IN_REGISTERS 2 /* of one argument or result */

static uint64_t words_of(struct type type)
{
	return (type_size(type) + WORD - 1) / WORD;
}

/*
 * By the x86-64 ABI. A small struct takes a register a word. One that is large, or finds too few
 * left, goes on the stack whole, and later arguments still get the registers.
 */
bool function_argument(const struct function *function, size_t index,
		       struct function_argument *argument)
{
	struct type prototype = function->prototype;
	/* The caller passes the address for a large result first. */
	unsigned registers =
		words_of(type_follow(prototype, prototype.btf->type)) > MAX_WORDS_IN_REGISTERS;
	unsigned stack = WATCH_REGISTER_ARGUMENTS;

	if (index >= btf_vlen(prototype.btf))
		return false;
	for (size_t i = 0; i <= index; i++) {
		const struct btf_param *raw = &btf_params(prototype.btf)[i];
		struct type type = type_follow(prototype, raw->type);
		uint64_t words = words_of(type);
		bool fits = words <= MAX_WORDS_IN_REGISTERS &&
			    registers + words <= WATCH_REGISTER_ARGUMENTS;
		unsigned *next = fits ? &registers : &stack;

		*argument = (struct function_argument){ type_string(prototype, raw->name_off), type,
							*next };
		*next += words;
	}
	return true;
}
