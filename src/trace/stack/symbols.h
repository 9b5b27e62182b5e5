/*
 * What an ELF file says of its code, by libdw. Debug information that is kept apart is looked for
 * beside the file and under /usr/lib/debug. No debuginfod server is ever asked.
 */
#pragma once
#include "trace/stack/frame.h"

#include <elfutils/libdwfl.h>

struct symbols;

/* NULL if it is no ELF file with code. Borrows @fd and @path. */
struct symbols *symbols_open(int fd, const char *path);
void symbols_free(struct symbols *symbols); /* accepts NULL */

/* The address that the code at @offset of the file was linked at. */
uint64_t symbols_address(const struct symbols *symbols, uint64_t offset);

/* Adds to @frames the functions that were inlined at @place, and then the one that holds them. */
void symbols_describe(struct symbols *symbols, const struct frame *place, GArray *frames);

/* A session of libdw's that reads only the files that symbols_report() adds to it. */
Dwfl *symbols_begin(void);
Dwfl_Module *symbols_report(struct symbols *symbols, Dwfl *session, uint64_t bias);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dwfl, dwfl_end)
