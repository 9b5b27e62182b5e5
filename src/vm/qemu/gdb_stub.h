/* QEMU's server for gdb, and as much of a client as it takes to stop a guest for the user's gdb. */
#pragma once
#include "vm/qemu/instance.h"

/*
 * Has QEMU serve on the @listening socket, and connects to it, which stops the guest. Closing the
 * socket that it returns leaves the guest as it is. Returns -1 on failure.
 */
int gdb_stub_open(struct instance *instance, int listening, GError **err);

/* Sends a packet, and returns the answer, which the caller frees; or NULL. */
char *gdb_stub_ask(int stub, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The socket becomes readable when the guest stops. */
bool gdb_stub_continue(int stub);

/* Asks for that stop. The second waits for it, and returns the number of its processor, or -1. */
void gdb_stub_interrupt(int stub);
int gdb_stub_await_stop(int stub);

/* Each takes or gives the bytes of a packet in hex. */
bool gdb_stub_read(int stub, const char *request, void *to, size_t size);
bool gdb_stub_write(int stub, const char *request, const void *from, size_t size);
