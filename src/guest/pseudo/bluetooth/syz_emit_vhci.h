#pragma once

/* If the program has made no controller, makes one that has a link to each of the two peers. */
int bt_start_connected(void);
