/* Notes which kernel and modules a campaign's blocks belong to, so that a report can find lines. */
#pragma once
#include "store/store.h"
#include "vm/machine.h"

/* Call it after store_begin_run(), with a machine that has booted. */
void binaries_record(const struct machine *machine, struct store *store);
