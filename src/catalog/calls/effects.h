/* Works out what each call needs, makes, leaves behind and releases. */
#pragma once
#include "catalog/core/compiler.h"

/* Call it once it is known which calls are set aside. */
bool effects_derive(struct compiler *c);
