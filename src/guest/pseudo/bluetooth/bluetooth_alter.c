#include "guest/pseudo/at_end.h"
#include "guest/pseudo/bluetooth/controller/bt_controller.h"

#include <errno.h>

/*
 * Takes (layer, code, skip, action, offset, value). Of the packets with that code, or with any if
 * it is 0, the controller lets @skip pass and does the action to the next. It need not be there
 * yet.
 */
long bluetooth_alter(const long *args)
{
	pthread_mutex_lock(&bt_lock);

	bool fits = bt.rule_count < sizeof(bt.rules) / sizeof(*bt.rules);

	if (fits)
		bt.rules[bt.rule_count++] = (struct bt_rule){ args[0], args[1], args[2], args[3],
							      args[4], args[5], true };
	pthread_mutex_unlock(&bt_lock);
	pseudo_at_end(bt_stop);
	errno = ENOSPC;
	return fits ? 0 : -1;
}
