/*
 * The ids that make a kernel's USB and HID drivers bind. Each is a line with an alias that has
 * plain numbers or stars, and the driver's name: "usb:v0B95p7720d*dc*dsc*dp*ic*isc*ip*in* asix".
 */
#pragma once
#include "kernel/kernel.h"

/* A new array of the lines of @modules, which are struct module. */
GPtrArray *device_aliases_of_modules(const GPtrArray *modules);

/* The same for the drivers that are built in. It may have to unpack the kernel. */
GPtrArray *device_aliases_built_in(const struct kernel *kernel);

/*
 * A new array of the names of the kernel's modules that have such ids, sorted. Without a
 * modules.alias it reads every module, which takes seconds.
 */
GPtrArray *device_aliases_find_modules(const struct kernel *kernel);
