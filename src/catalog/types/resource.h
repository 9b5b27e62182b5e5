/* Compiles resources. */
#pragma once
#include "catalog/parse/decl.h"

/* A new TYPE_RESOURCE. The first use of @decl adds its resource to the compiler's list. */
struct type *resource_new_type(struct compiler *c, struct decl *decl, struct position use);
