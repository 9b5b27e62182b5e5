/* Checks that the path in each len, offsetof and csum leads somewhere, from every call. */
#pragma once
#include "catalog/core/compiler.h"

/* To be called once all types are complete. */
bool references_check(struct compiler *c);
