/* Puts tracer.bpf.c into the kernel. A failure leaves its cause in errno, as libbpf does. */
#pragma once
#include "trace/ebpf/pieces.h"
#include "trace/sink.h"

struct programs;

/* They follow no process until a survey adopts one. */
struct programs *programs_start(const struct sink *sink);
void programs_stop(struct programs *programs); /* accepts NULL */

/* Both are borrowed. */
int programs_map(const struct programs *programs, const char *name);
struct control *programs_control(const struct programs *programs);

/* Runs the one that walks over all threads. */
bool programs_survey(struct programs *programs, enum survey purpose);

/* Why they have missed something, in text that lasts; or NULL if they have not. */
const char *programs_loss(const struct programs *programs);
