/* Finds a driver's device nodes, and its files in sysfs, procfs, debugfs and configfs. */
#pragma once
#include "fuzz/learn/trials/programs.h"

/* Those that it has once it is loaded. */
void files_discover(struct session *session);

/* Those nodes that appear after @example. */
void files_discover_after(struct session *session, const struct example *example);
