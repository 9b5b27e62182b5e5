/*
 * Finds the ioctl commands of a device, by trying the constants in the code and their neighbours.
 * Where enough of them belong to a kind of descriptor that the catalog has, the device is made one
 * of that kind, and only the other commands become operations.
 */
#pragma once
#include "fuzz/learn/trials/programs.h"

/* First finds the catalog's commands that any file answers, which say nothing of a device. */
void commands_discover_common(struct session *session);

/* @opening is from program_open_device(). */
void commands_discover(struct session *session, struct device *device, const struct prog *opening);

/* Tries the numbers beside the command of @example, with its state and its argument. */
void commands_discover_beside(struct session *session, const struct example *example);

/* Adds the commands that only the state of @example lets the driver look at. */
void commands_discover_in(struct session *session, const struct example *example);
