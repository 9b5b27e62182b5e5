/*
 * A guest has no regulatory database, so the kernel asks user space for a country's rules, and
 * until it has any it lets few channels transmit. This plays the agent that answers.
 */
#pragma once
#include "guest/pseudo/wifi/nl80211_session.h"

/* Asks for @country, and answers with the attributes in @rules. Returns 0, or -1 with errno. */
int wifi_load_rules(const char *country, struct wifi_bytes rules);

/* Opens every band, whatever rules an earlier program has left. All radios share the rules. */
void wifi_open_bands(void);
