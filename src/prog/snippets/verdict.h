#include <stdio.h>

/* Shared by all processes. */
static volatile struct {
	int found, answered;
	long answer;
} * verdict;
