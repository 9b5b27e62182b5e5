#include "watch/function.h"

#include "arch/arch.h"

bool function_argument(const struct function *function, size_t index,
		       struct function_argument *argument)
{
	struct type prototype = function->prototype;
	const struct btf_param *parameters = btf_params(prototype.btf);

	if (index >= btf_vlen(prototype.btf))
		return false;
	g_autofree uint64_t *sizes = g_new(uint64_t, index + 1);
	for (size_t i = 0; i <= index; i++)
		sizes[i] = type_size(type_follow(prototype, parameters[i].type));
	*argument = (struct function_argument){
		.name = type_string(prototype, parameters[index].name_off),
		.type = type_follow(prototype, parameters[index].type),
		.place = arch_argument_place(type_size(type_follow(prototype, prototype.btf->type)),
					     sizes, index),
	};
	return true;
}
