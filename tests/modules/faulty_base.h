/* SPDX-License-Identifier: MIT OR GPL-2.0 */
#pragma once
#include <linux/types.h>

bool faulty_base_accepts(unsigned long value);
