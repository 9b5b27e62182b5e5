#include "fuzz/voice.h"

void voice_say(struct voice voice, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *message = g_strdup_vprintf(format, values);
	va_end(values);
	voice.say(message, voice.data);
}
