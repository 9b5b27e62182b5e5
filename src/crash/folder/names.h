/* The names in a crash folder, which those who write, store and show one all go by. */
#pragma once

#define CRASH_FILE_TITLE "title"
#define CRASH_FILE_REPORT "report"
#define CRASH_FILE_CONSOLE "console.log"
#define CRASH_FILE_POST_MORTEM "post-mortem"
#define CRASH_FILE_RECENT "recent.prog"
#define CRASH_FILE_REPRO_PROG "repro.prog"
#define CRASH_FILE_REPRO_C "repro.c"
#define CRASH_FILE_REPRO_LOG                                                                       \
	"repro.log" /* written last: without it, reproduction is yet to be done */
#define CRASH_FILE_GUEST_JSON "guest.json"
