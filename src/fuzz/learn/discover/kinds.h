/* The kinds of descriptor that a catalog describes, such as a terminal, and their ioctls. */
#pragma once
#include "fuzz/learn/model/model.h"

/* Of uint32_t: the commands of all of them. */
GArray *kinds_list_commands(const struct catalog *catalog);

/* Makes @device one of the kind whose commands it @knows best, if there is one. */
void kinds_choose(struct model *model, struct device *device, bool (*knows)(uint32_t, void *),
		  void *data);

/* Whether @catalog has @command for the kind of @device. */
bool kinds_describe(const struct catalog *catalog, const struct device *device, uint32_t command);
