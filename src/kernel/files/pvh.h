#pragma once
#include "kernel/files/image.h"

#define pvh_has_entry image_has_direct_entry
