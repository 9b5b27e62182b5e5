/* What the guest's executor needs of the processor. repro.c embeds entry.h and restart.h too. */
#pragma once
#include "arch/x86/entry.h"
#include "arch/x86/guest.h"
#include "arch/x86/restart.h"
