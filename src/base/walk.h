/* A walk of folders by fts(3) that is closed at the end of its scope. */
#pragma once
#include <fts.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)
