/* What /proc tells of another process's socket, for where no copy of it can be had. */
#pragma once
#include "trace/event.h"

/*
 * Sets the family, type and protocol of the socket behind @link, such as /proc/1/fd/3, which thread
 * @tid holds. Fails if it is of an unknown kind, or only a table would tell and none lists it.
 */
bool net_tables_identify(int tid, const char *link, struct descriptor *socket);

/* Adds the addresses that /proc/TID/net has for an identified socket. False if it is not there. */
bool net_tables_look_up(int tid, struct descriptor *socket);
