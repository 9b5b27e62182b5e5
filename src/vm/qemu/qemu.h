/* A QEMU process. It dies with the thread that started it, however that ends. */
#pragma once
#include <glib.h>
#include <stdbool.h>

struct qemu;
typedef struct qemu Qemu;

/* With no device, network or display yet. */
struct qemu *qemu_new(void);
void qemu_free(struct qemu *qemu); /* kills it and waits; accepts NULL */

/* Adds @option, and a value unless @format is NULL. */
void qemu_add(struct qemu *qemu, const char *option, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Lets the process inherit @fd, under the same number, which is returned. */
int qemu_pass(struct qemu *qemu, int fd);

/* Every failure here is a FAILURE_CANNOT_RUN. */
bool qemu_start(struct qemu *qemu, GError **err);

GPid qemu_pid(const struct qemu *qemu); /* 0 unless it has started, and not yet been seen to end */
void qemu_kill(const struct qemu *qemu);

/* Waits up to @us for output, and takes what there is. False once QEMU has ended or given up. */
bool qemu_poll(struct qemu *qemu, unsigned us);

/* Once qemu_poll() is false: the exit status, or -1. */
int qemu_exit_status(const struct qemu *qemu);

/* The first thing that it complained of, or NULL; the caller frees it. */
char *qemu_complaint(const struct qemu *qemu);

/* What came on stdout. The caller may take text out; past a limit, the oldest is dropped. */
GString *qemu_output(struct qemu *qemu);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Qemu, qemu_free)
