/* Compiled by the tests: as a kernel, and with MODULE as a module of it. Never run. */
#include "fixture.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#ifndef MODULE

typedef unsigned char __u8;
typedef short __s16;
typedef unsigned long __u64;
typedef long __s64;

/* clang-format off */
void knock(struct door *door, int number, unsigned long address, short *result) {}
void vault_open(int plain, struct leaf *leaf, struct door *door) {}
void after_pair(int a, struct pair pair, int b, int c, int d, int e, int f) {}
void after_spill(int a, int b, int c, int d, int e, struct pair pair, int f, int g) {}
void after_triple(struct triple triple, int a) {}
struct triple gives_triple(int a) { return (struct triple){ a, 0, 0 }; }
void variadic(int a, ...) {}
void at_boot(int a) {}
void shadowed(int in_kernel) {}

#else

struct dial {
	long turns;
	int position;
	u8 digits[2];
	struct door *door;
};

void dial_turn(struct leaf *leaf, struct dial *dial) {}
void shadowed(int in_module) {}
/* clang-format on */

#endif
