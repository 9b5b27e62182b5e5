#include "guest/pseudo/at_end.h"
#include "guest/pseudo/bluetooth/controller/bt_mgmt.h"
#include "guest/pseudo/pseudo.h"

/* One for the whole program, since some commands and events belong to the socket that asked. */
static int bt_control = -1;

static void bt_forget_control(void)
{
	bt_control = -1;
}

/* Takes (opcode, controller, parameters, size). The status of a failed command is its errno. */
long bluetooth_mgmt(const long *args)
{
	static const uint8_t errors[] = {
		[0x01] = EOPNOTSUPP, [0x02] = ENOTCONN, [0x04] = ECONNREFUSED, [0x05] = EACCES,
		[0x06] = ENOKEY,     [0x09] = EISCONN,  [0x0a] = EBUSY,        [0x0b] = EPERM,
		[0x0c] = EOPNOTSUPP, [0x0d] = EINVAL,   [0x0f] = ENETDOWN,     [0x10] = ECANCELED,
		[0x11] = ENODEV,     [0x13] = EALREADY, [0x14] = EPERM,
	};
	const size_t size = (size_t)args[3] < BT_MOST_DATA ? args[3] : BT_MOST_DATA;
	uint8_t parameters[BT_MOST_DATA];

	if (pseudo_read(parameters, args[2], size))
		return -1;
	if (bt_control < 0 && (bt_control = bt_mgmt_open()) < 0)
		return -1;
	pseudo_at_end(bt_forget_control);

	int status = bt_mgmt_request(bt_control, args[0], args[1], parameters, size, 0);

	bt_settle();
	if (status > 0)
		errno = status < (int)sizeof(errors) && errors[status] ? errors[status] : EIO;
	return status ? -1 : 0;
}
