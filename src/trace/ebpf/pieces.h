/*
 * What the eBPF programs and the host share. An event crosses the ring in pieces, so that neither
 * a deep path nor a long list of arguments needs a buffer in the kernel.
 */
#pragma once
#include "abi/slot.h"
#include "trace/shape.h"

#define PIECE_TEXT_SIZE 4096
#define MOST_FAR_NUMBERS 1024

enum piece_kind {
	PIECE_BORN, /* these three hold a struct notice */
	PIECE_GONE,
	PIECE_FIRST_CALL, /* of its number, on its processor */

	PIECE_BEGIN,
	PIECE_TEXT,   /* to append to a field */
	PIECE_PARENT, /* a name to put before a field's path */
	PIECE_END,    /* holds a struct notice; it is not sent if a piece before it was lost */
};

/* A field of which no piece came could not be read. A path ends in '/', or is empty for none. */
enum field {
	FIELD_NAME,
	FIELD_SECOND_NAME,
	FIELD_BASE,
	FIELD_SECOND_BASE,
	FIELD_REACHED,
	FIELD_CWD,
	FIELD_WORDS, /* each ends in NUL */
	FIELD_COUNT,
};

struct notice {
	__u32 slot, number;
	__s32 pid; /* in the gate's namespace */
	char name[16];
	__s32 error;
	__u32 flags;
	__u16 peer_port;
	__u8 skip[2]; /* of each name, by shape_path_via_fd() */
	bool created, more_words, script;
};

struct piece_head {
	__u32 thread; /* pieces of different threads mix in the ring */
	__u16 kind, field;
};

struct call_count {
	__u64 made, failed;
};

/* The host maps this. */
struct control {
	__s32 root; /* in the gate's namespace; 0 while nobody is looked for */
	bool launched;
	bool any_shapes;
	__u64 lost;
	struct shape shapes[SLOT_COUNT];
};
