/* The names of the files in a crash folder. */
#pragma once

#define CRASH_FILE_TITLE "title"
#define CRASH_FILE_REPORT "report"
#define CRASH_FILE_CONSOLE "console.log"
#define CRASH_FILE_POST_MORTEM "post-mortem"
#define CRASH_FILE_RECENT "recent.prog"
#define CRASH_FILE_REPRO_PROG "repro.prog"
#define CRASH_FILE_REPRO_C "repro.c"
#define CRASH_FILE_GUEST_JSON "guest.json"
#define CRASH_FILE_CONFIG "config"

/* Written last, so a folder without it is yet to be reproduced. */
#define CRASH_FILE_REPRO_LOG "repro.log"
