#pragma once
#include "arch/arch.h"
