/* The agent's disk_submit(), which sends an image to the host among a lane's results. */
#pragma once
#include "wire/ring.h"

/* Only the calling thread can submit images after this, since a ring has one writer. */
void disk_sender_start(struct wire_end *results);
