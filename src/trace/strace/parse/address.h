/* Socket addresses, as strace prints them. */
#pragma once
#include "trace/strace/parse/syntax.h"

/* From a struct, or "NULL" for none. Of a family that no rule looks into, only that is read. */
bool strace_read_address(const char *text, struct address *address);

/* From what -yy says of an IP socket: "127.0.0.1:80" or "[::1]:80", with anything after it. */
bool strace_read_endpoint(const char *text, struct address *address);
