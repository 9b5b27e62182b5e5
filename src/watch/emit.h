/* Compiles a watch to the two eBPF programs that fill the board of wire/watch.h. */
#pragma once
#include "watch/watch.h"

/*
 * A struct wire_probe for the watch with the number @index, on a board of @slot_count slots. Fails
 * with FAILURE_INPUT if the watch is past a limit of the board's.
 */
GBytes *emit_probe(const struct watch *watch, unsigned index, unsigned slot_count, GError **err);
