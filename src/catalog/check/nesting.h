/* Checks that a value of each type can be built: it ends, and it is not too deep or too large. */
#pragma once
#include "catalog/core/compiler.h"

/* To be called once all types are complete. An `opt` pointer counts as an end. */
bool nesting_check(struct compiler *c);
