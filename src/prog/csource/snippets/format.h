#include <stdio.h>

/* Writes a number as text, with no NUL. */
static void put_text(void *to, const char *format, unsigned long number)
{
	char text[32];
	int length = snprintf(text, sizeof(text), format, number);

	memcpy(to, text, length);
}
