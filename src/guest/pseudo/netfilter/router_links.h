/* The links of a program's network namespace. catalog/netfilter/traffic.txt must agree. */
#pragma once

#define LOOPBACK_INDEX 1
#define ROUTER_INDEX 10     /* a tap device */
#define SPARE_LINK_INDEX 11 /* a dummy */
#define BRIDGE_INDEX 12

#define ROUTER_LINK_ADDRESS "\x02\x02\x02\x02\x02\x02"
#define NEIGHBOUR_LINK_ADDRESS "\x04\x04\x04\x04\x04\x04"
