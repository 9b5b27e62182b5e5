#pragma once

/* Has NAME.ko for each module that can be loaded again, and NAME.parameters for that. */
#define RELOAD_FOLDER "/modules"
