/*
 * A send on a netlink socket succeeds even if the kernel refuses the message. The refusal is an
 * acknowledgement in the socket's queue, which the executor looks for.
 */
#pragma once
#include "wire/program.h"
#include "wire/ring.h"

/* Where a call's second argument leads. */
enum wire_send {
	WIRE_SEND_NONE, /* the call sends no netlink request */
	WIRE_SEND_BUFFER,
	WIRE_SEND_IOVEC,
	WIRE_SEND_MSGHDR,
};

/* Asks for the acknowledgement of the next call, whose first argument is the socket. */
struct wire_want_ack {
	struct wire_op op;
	uint8_t send;
	uint8_t may_consume; /* no call of the program will look into the socket's queue */
};

#define WIRE_ACK_TEXT_SIZE 112

struct wire_ack {
	uint16_t error;             /* 0 if the kernel accepted every message */
	uint16_t offset;            /* in the message, of the attribute at fault; or 0 */
	uint16_t missing_attribute; /* its type; or 0 */
	char text[WIRE_ACK_TEXT_SIZE];
};

/* Follows the call's result, if the kernel's verdict is known. */
struct wire_ack_record {
	struct wire_record record;
	uint32_t job;
	uint16_t call;
	struct wire_ack ack;
};
