#pragma once
#include "guest/pseudo/pseudo.h"

/* socket(), in the first network namespace. Some families, such as Bluetooth, work only there. */
pseudo_function syz_init_net_socket;
