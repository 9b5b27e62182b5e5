/* Finds which of read, write, mmap and their like a device has, and the sizes that it takes. */
#pragma once
#include "fuzz/learn/trials/programs.h"

/* @opening is from program_open_device(). */
void transfers_discover(struct session *session, struct device *device, const struct prog *opening);
