/* Tells a guest's real faults from noise, and a stuck worker from a hung kernel. */
#pragma once
#include "vm/health/console.h"
#include "vm/qemu/instance.h"

/* Waits for the end of a report that has begun, and dismisses it if it is not the kernel's. */
void health_await_report(struct instance *instance, struct console *console);

/*
 * For a guest that is overdue: adds the stacks at fault to @console, if it will give them. False if
 * its kernel does not answer, while QEMU does.
 */
bool health_ask_stacks(struct instance *instance, struct console *console);
