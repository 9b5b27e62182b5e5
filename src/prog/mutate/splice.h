/* Splices the calls of one program into another. */
#pragma once
#include "prog/generate/builder.h"

/*
 * Inserts at most @room calls of @donor, with some of them acting on the program's own
 * resources. Returns false, with the program as it was, if the two have too little in common.
 */
bool splice_donor(struct builder *builder, const struct prog *donor, size_t room);
