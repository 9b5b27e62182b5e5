/* What pseudo-calls leave to be done after their program, once its descriptors are closed. */
#pragma once
#include <stdbool.h>

/* The function runs once, however often it is given. The last one given runs first. */
void pseudo_at_end(void (*function)(void));

bool pseudo_has_work_at_end(void);
void pseudo_end(void);
