/* The types of a make-believe kernel. The tests compile it, and read its objects as C does. */
#pragma once

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned int u32;

enum colour {
	RED,
	GREEN,
	BLUE,
	COLOUR_LAST = BLUE,
	COLOUR_UNSET = -1
};
enum {
	DOOR_SHUT = 1,
	DOOR_OPEN
};
enum {
	BIT_WET,
	BIT_HOT = 3,
	BIT_FAR = 40
};

typedef struct {
	int owner_state;
} spinlock_t;

typedef struct {
	int counter;
} atomic_t;

struct common {
	u8 cm_state;
	short cm_family;
	unsigned long cm_flags;
	u8 cm_twice, other_twice;
};

struct __attribute__((packed)) tight {
	u8 before[7];
	u8 first : 7;
	unsigned long across : 20;
	unsigned long too_wide : 63;
	u8 room[8];
};

struct leaf {
	int weight;
	u8 leaf_mode;
};

struct door {
	struct common __common;
	u8 dr_shut : 2, dr_ajar : 1;
	int dr_tilt : 5;
	unsigned dr_wide : 19;
	enum colour colour;
	union {
		struct {
			short low, high;
		};
		int both;
	};
	short row[12];
	_Alignas(8) char room[16];
	struct leaf leaf, *far, **farther;
	struct door *next;
	void *private;
	struct secret *secret;
	struct tight tight;
	spinlock_t guard;
	atomic_t users, life_state;
	u8 pad2, refcnt;
	long total;
};

struct vault_door {
	struct door door;
	u8 bolted : 1;
};

struct pair {
	long a, b;
};

struct triple {
	long a, b, c;
};
