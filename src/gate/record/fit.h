/* Fits budgets to the rounds of a recording. */
#pragma once
#include "gate/load/session.h"

/* Whether every round spent as much on @budget as the first, for as many requests. */
bool fit_is_steady(const struct session *session, const struct budget *budget);

/* Whether most rounds go over it. */
bool fit_is_exceeded(const struct session *session, const struct budget *budget);

/*
 * Raises its rates so that later runs will keep it, given retries, while one that makes twice the
 * calls will not. It has a rate for a second if the idle server made such calls.
 */
void fit_raise(const struct session *session, struct budget *budget);

/* The narrowest such budget on @calls. The caller frees it. */
struct budget *fit_new(const struct session *session, const char *calls, bool by_connection);

/* Whether a later run will make some of its calls, without which a budget cannot pass. */
bool fit_is_dependable(const struct session *session, const struct budget *budget);
