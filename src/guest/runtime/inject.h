#include "guest/runtime/setting.h"

#include <stdio.h>

/* Fault injection, where the kernel has it. The agent and repro.c both hold this text. */
#define INJECT_SWITCH "/proc/thread-self/fail-nth"

/* Lets every allocation fail, and with no stack on the console, which would cost far more. */
static inline void inject_prepare(void)
{
	static const char *const knobs[] = {
		"failslab/verbose",        "failslab/ignore-gfp-wait",
		"fail_page_alloc/verbose", "fail_page_alloc/ignore-gfp-wait",
		"fail_usercopy/verbose",   "fail_page_alloc/min-order",
		"fail_futex/verbose",
	};
	char path[64];

	for (size_t i = 0; i < sizeof(knobs) / sizeof(*knobs); i++) {
		snprintf(path, sizeof(path), "/sys/kernel/debug/%s", knobs[i]);
		write_setting(path, "0");
	}
}

/* Of what can fail from here on in this thread, the @nth does. */
static inline void inject_begin(unsigned nth)
{
	char text[16];

	snprintf(text, sizeof(text), "%u", nth);
	write_setting(INJECT_SWITCH, text);
}

/* If the first try fails, that was the fault, and there is no other. */
static inline void inject_end(void)
{
	write_setting(INJECT_SWITCH, "0");
}
