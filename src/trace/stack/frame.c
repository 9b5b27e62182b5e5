#include "trace/stack/frame.h"

#include "base/text/printable.h"

#include <inttypes.h>
#include <string.h>

static void clear_frame(void *data)
{
	struct frame *frame = data;

	g_free(frame->module);
	g_free(frame->function);
	g_free(frame->file);
}

GArray *frames_new(void)
{
	GArray *frames = g_array_new(false, false, sizeof(struct frame));

	g_array_set_clear_func(frames, clear_frame);
	return frames;
}

static char *printable_copy(const char *text)
{
	return text && *text ? printable_line(text) : NULL;
}

void frames_add(GArray *frames, const struct frame *frame)
{
	struct frame copy = { printable_copy(frame->module), frame->offset,
			      printable_copy(frame->function), printable_copy(frame->file),
			      frame->line };

	g_array_append_val(frames, copy);
}

/* The '(' that the ')' at @close matches, or NULL. A C++ name has more between them. */
static char *opening(const char *start, char *close)
{
	for (int depth = 0; close > start; close--) {
		depth += (*close == ')') - (*close == '(');
		if (!depth)
			return close;
	}
	return NULL;
}

/* "MODULE(FUNCTION+0x1f) [0x11a9]", to which a newer strace may add " at FILE:LINE". */
void frames_add_text(GArray *frames, const char *text)
{
	g_autofree char *copy = g_strchomp(g_strdup(text));
	char *close = g_strrstr(copy, ") [0x"), *open = close ? opening(copy, close) : NULL, *rest;

	if (!open)
		return;

	struct frame frame = { copy, g_ascii_strtoull(close + strlen(") ["), &rest, 16), open + 1,
			       NULL, 0 };
	*open = *close = '\0';

	char *plus = g_strrstr(frame.function, "+0x"), *colon = strrchr(rest, ':');
	if (plus)
		*plus = '\0';
	if (colon && g_str_has_prefix(rest, "] at ")) {
		*colon = '\0';
		frame.file = rest + strlen("] at ");
		frame.line = g_ascii_strtoull(colon + 1, NULL, 10);
	}
	frames_add(frames, &frame);
}

/* Those of a C++ function can fill several lines. */
static char *without_parameters(char *function)
{
	char *close = function ? strrchr(function, ')') : NULL;
	char *open = close && !strstr(close, "::") ? opening(function, close) : NULL;

	return open ? g_strndup(function, open - function) : g_strdup(function);
}

char *frame_text(const struct frame *frame)
{
	g_autofree char *module = frame->module ? g_path_get_basename(frame->module) : NULL;
	g_autofree char *place =
		module ? g_strdup_printf("%s+%#" PRIx64, module, frame->offset)
		       : g_strdup_printf("%#" PRIx64 " (in no file)", frame->offset);
	g_autofree char *function = without_parameters(frame->function);

	if (frame->file)
		return g_strdup_printf("%s at %s:%u", function ?: place, frame->file, frame->line);
	return function ? g_strdup_printf("%s (%s)", function, place) : g_steal_pointer(&place);
}
