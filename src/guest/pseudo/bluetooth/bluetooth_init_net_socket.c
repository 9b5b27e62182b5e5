#include "guest/pseudo/bluetooth/syz_emit_vhci.h"
#include "guest/pseudo/netlink/syz_init_net_socket.h"

/* Runs in the place of syz_init_net_socket() where that is described with AF_BLUETOOTH. */
long bluetooth_init_net_socket(const long *args)
{
	bt_start_connected();
	return syz_init_net_socket(args);
}
