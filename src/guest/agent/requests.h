/* Serves the host's requests, between boot and the first program. */
#pragma once
#include "wire/shared.h"

#define REQUESTS_SCRATCH_FILE "/scratch"

/* Returns when the host asks for the workers, with what it asked for. @board may be NULL then. */
struct wire_start requests_serve(struct wire_mailbox *mailbox, struct wire_board **board);

/* As read(), but fills @data: /proc gives a page at a time, and a trip to the host costs more. */
int64_t requests_read(int fd, uint8_t *data, size_t size);
