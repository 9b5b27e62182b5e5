/* Strings in byte order. */
#pragma once
#include <glib.h>
#include <string.h>

/* For g_ptr_array_sort(), which passes the address of each item. */
static inline int order_items(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* For the keys of a GTree. */
static inline int order_keys(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	return strcmp(a, b);
}
