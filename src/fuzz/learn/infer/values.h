/* Finds the values that an operation's numbers must have, and the ones that are descriptors. */
#pragma once
#include "fuzz/learn/trials/programs.h"

/*
 * Each takes an @example that ends with a call of @operation. The first notes which of its numbers
 * cannot be others, and may change the operation. The second tries in each number the constants
 * that the call compared with, and the example's argument in the device's other operations.
 */
void values_infer(struct session *session, struct operation *operation,
		  const struct example *example);
void values_search(struct session *session, struct operation *operation,
		   const struct example *example);
