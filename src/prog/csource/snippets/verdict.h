#include <stdio.h>

struct verdict {
	int found, answered;
	long answer;
};

static volatile struct verdict *verdict; /* shared by all processes */
