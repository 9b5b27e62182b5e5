/* Assembles events from the pieces that the eBPF programs send. */
#pragma once
#include "trace/ebpf/pieces.h"
#include "trace/event.h"

struct assembly;

struct assembly *assembly_new(void);
void assembly_free(struct assembly *assembly);

/* Takes a piece from PIECE_BEGIN on. Returns the event that it completes, or NULL. */
struct event *assembly_add(struct assembly *assembly, const struct piece_head *head, size_t size);

struct process assembly_process(const struct notice *notice);
