#pragma once
#include "guest/pseudo/pseudo.h"

/* Returns a descriptor for the thread's network namespace, or -1. */
int net_peer_open_own(void);

/* Goes back to the namespace @own, and closes that. It keeps errno. */
void net_peer_leave(int own);
