/*
 * What the eBPF programs and the host share. An event crosses the ring in pieces, so that neither
 * a deep path nor a long list of arguments needs a buffer in the kernel.
 */
#pragma once
#include "arch/abi.h"
#include "trace/kinds.h"
#include "trace/shape.h"
#include "trace/want.h"

#define PIECE_TEXT_SIZE 4096
#define MOST_FAR_NUMBERS 1024

enum piece_kind {
	PIECE_BORN, /* these four hold a struct notice */
	PIECE_GONE,
	PIECE_FIRST_CALL, /* of its number, on its processor */
	PIECE_UNFINISHED, /* a call that never returns, or is still blocked as we leave */

	PIECE_BEGIN,
	PIECE_AHEAD,   /* what came since the beginning is for the thread's next event, an exec */
	PIECE_TEXT,    /* to append to a field */
	PIECE_PARENT,  /* a name to put before a field's path */
	PIECE_MAPPING, /* holds a struct mapping_notice, and takes the two paths before it */
	PIECE_END,     /* holds a struct sent_event; it is not sent if a piece before it was lost */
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
	FIELD_ADDRESS,
	FIELD_LOCAL, /* these two are of a UNIX socket */
	FIELD_PEER,
	FIELD_DATA,
	FIELD_STACK,
	FIELD_MAPPED,
	FIELD_MAPPED_INNER,
	FIELD_COUNT,
};

struct notice {
	__u32 slot, number;
	__s32 pid, tid; /* in the gate's namespace */
	char name[16];
	__u64 arguments[EVENT_ARGUMENTS];
	__s64 result; /* or the status of a process that is gone */
};

struct sent_descriptor {
	__u64 inode;
	__u32 network;
	__s32 pid;
	__u16 family, type, protocol;
	__u8 kind;
	bool closed;
	struct ip_end {
		__u32 host[4];
		__u16 port;
	} local, peer;
};

struct sent_event {
	struct notice call;
	struct sent_descriptor descriptor;
	__u64 flags;
	__u32 namespaces[NAMESPACE_COUNT];
	__s32 group;
	__u8 skip[2]; /* of each name, by shape_path_via_fd() */
	__u8 unread;
	bool sample, created, more_words, script, more_data, data_unread;
};

struct piece_head {
	__u32 thread; /* pieces of different threads mix in the ring */
	__u16 kind, field;
};

struct call_count {
	__u64 returned, failed;
	__u64 early; /* counted before they returned */
};

/* What the program that walks over all threads does with them. */
enum survey {
	SURVEY_ADOPT,      /* traces those of the processes in the map "adoptees" */
	SURVEY_COUNT,      /* counts the calls that they are in */
	SURVEY_UNFINISHED, /* tells of those calls */
};

/* The host maps this. */
struct control {
	bool launched;
	bool ring_epoll_ctl, ring_other; /* as in struct trace */
	__u8 survey;
	__u32 adopted;
	__u64 lost;
	__u8 wants[SLOT_COUNT]; /* enum want, without WANT_COUNT */
	__u32 samples[SLOT_COUNT];
	struct shape shapes[SLOT_COUNT];
};
