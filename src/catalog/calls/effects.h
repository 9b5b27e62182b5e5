/* Works out what each call needs, makes, leaves behind and releases. */
#pragma once
#include "catalog/compile/compiler.h"

/* To be called once it is settled which calls are set aside. */
bool effects_derive(struct compiler *c);
