/* fuzz --driver: learns, fuzzes, and pauses ever more seldom to learn more. */
#pragma once
#include "cli/fuzzing/request.h"

/* @request has its calls loaded, and nothing opened. */
enum exit_status driver_fuzz(struct request *request, GError **err);
