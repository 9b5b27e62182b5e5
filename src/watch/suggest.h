/* Guesses, from names and types alone, which of the fields that a function can see are state. */
#pragma once
#include "watch/function.h"
#include "watch/watch.h"

/* Likeliest first, after one of the function's main object; or NULL if there is none. */
struct watch *suggest_fields(const struct function *function);
