/* The registers, as gdb's remote protocol has them. */
#pragma once
#include "arch/x86/debugger.h"
