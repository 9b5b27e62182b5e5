#include "trace/strace/seen.h"

#include <stdlib.h>
#include <string.h>

/* Each argument that is no number leads to a stretch of its own, with zeros after what is known. */
#define STRETCH_SHIFT 32

static bool read_pointee(const struct seen_call *call, uint64_t address, void *buffer, size_t size)
{
	GString *const *pointees = call->source;
	uint64_t index = (address >> STRETCH_SHIFT) - 1;
	uint32_t offset = address;

	if (index >= SEEN_ARGUMENTS || !pointees[index] || offset > pointees[index]->len)
		return false;
	memset(buffer, 0, size);
	memcpy(buffer, pointees[index]->str + offset, MIN(size, pointees[index]->len - offset));
	return true;
}

static GString *pointee_of(const char *text)
{
	g_autofree char *bytes = strace_read_text(text, NULL);

	if (bytes || *text != '[' || !g_ascii_isdigit(text[1]))
		return bytes ? g_string_new(bytes) : NULL;

	GString *numbers = g_string_new(NULL);
	struct span item;
	for (const char *at = text + 1; strace_next_item(&at, &item);) {
		int32_t number = strtol(item.start, NULL, 0);

		g_string_append_len(numbers, (char *)&number, sizeof(number));
	}
	return numbers;
}

void strace_tell(const struct witness *witness, const char *name, int task,
		 const struct strace_call *call)
{
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
	GString *pointees[SEEN_ARGUMENTS] = { 0 };
	struct seen_call seen = { name, task, .read = read_pointee, .source = pointees };

	if (!call->result || *call->result == '?')
		return;
	seen.result = strace_error(call->result) ? -strace_error(call->result)
						 : strtoll(call->result, NULL, 0);
	for (uint64_t i = 0; i < SEEN_ARGUMENTS && call->arguments[i].start; i++) {
		const struct span *span = &call->arguments[i];
		char *text = g_strndup(span->start, span->end - span->start);

		g_ptr_array_add(texts, text);
		if (*text && strchr("\"[{", *text)) {
			pointees[i] = pointee_of(text);
			seen.arguments[i] = (i + 1) << STRETCH_SHIFT;
		} else if (*text && !g_str_equal(text, "NULL")) {
			text[strcspn(text, "< ")] = '\0'; /* the notes of -y, and comments */
			seen.spelt[i] = text;
		}
	}
	witness->see(witness->data, &seen);
	for (int i = 0; i < SEEN_ARGUMENTS; i++)
		if (pointees[i])
			g_string_free(pointees[i], true);
}
