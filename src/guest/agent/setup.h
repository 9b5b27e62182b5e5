/* Makes a freshly booted guest fit to run programs. */
#pragma once
#include "wire/shared.h"

/* Says why on the console, where the host looks for it, and ends the process. */
_Noreturn void setup_give_up(const char *why);

/* Maps the first @size bytes of the host's memory. Gives up if this is not trapline's guest. */
struct wire_shared *setup_map_shared(size_t size);

/* File systems and loopback. Gives up if the kernel lacks one that we need. */
void setup_system(void);

/* Settings that make a report end the guest, and keep programs from spoiling later ones. */
void setup_for_programs(void);
