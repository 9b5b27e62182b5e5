/* Requests to the agent of an instance that has booted. */
#pragma once
#include "kernel/modules/module.h"
#include "vm/qemu/instance.h"

/* Sets enum wire_features. */
bool agent_features(struct instance *instance, unsigned *features, GError **err);

/*
 * The text of a file in the guest, read at least as far as @enough if that is not NULL. A file
 * that cannot be opened is empty. The caller frees it.
 */
char *agent_read_file(struct instance *instance, const char *path, const char *enough,
		      GError **err);

/* As in guest/executor/listing.h; empty if there is no such folder. The caller frees it. */
char *agent_list_folder(struct instance *instance, const char *folder, GError **err);

/*
 * Loads it with the parameters that the kernel's arguments have for it. If the kernel refuses, that
 * is a FAILURE_INPUT, with what the kernel said. An optional module fails only for its parameters.
 */
bool agent_load_module(struct instance *instance, const struct module *module, GError **err);

/* After the last module, and before a snapshot, so that no restart has to do it. */
bool agent_prepare(struct instance *instance, GError **err);

/* Makes @bytes the scratch file, for a start that runs it. */
bool agent_send_file(struct instance *instance, GBytes *bytes, GError **err);

/* Sends a struct wire_probe. If the kernel refuses it, sets an errno in @error, and the @step. */
bool agent_attach(struct instance *instance, GBytes *probe, uint32_t *step, int *error,
		  GError **err);

/* The last of those requests. */
bool agent_start_workers(struct instance *instance, const struct wire_start *start, GError **err);

/*
 * A request for after the start. False if there is no answer within @us. If the answer is no
 * error, sets @text, which is printable and is the caller's to free.
 */
bool agent_consult(struct instance *instance, enum wire_request kind, int64_t us, char **text);
