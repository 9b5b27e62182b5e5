/*
 * A USB device that a thread plays, so that a call which waits for the device gets its answer.
 * The program holds a socket to that thread, and gives it orders. The device ends with the program.
 */
#pragma once
#include "guest/pseudo/usb/device/usb_player.h"

/* Starts a plan with the program's descriptors. The caller frees it. On failure, returns NULL. */
struct usb_plan *usb_plan_new(long speed, long size, long descriptors);

/* Plugs the device in, and frees @plan. Returns the program's socket, or -1. */
int usb_device_start(struct usb_plan *plan);

/* Sends @order, and waits for its result. Returns its size, or -1. */
long usb_device_order(int fd, struct usb_order *order);
