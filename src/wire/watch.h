/* Watches, as the host and the guest both see them. */
#pragma once
#include <stdint.h>

#define WIRE_MAX_WATCHES 32
#define WIRE_MAX_FIELDS 64 /* of one watch */
