/* What the tests of the resolver share. */
#pragma once
#include "watch/resolve.h"

/* @wanted is a glob. It is for "!" and the message, if an error is due. */
struct asking {
	const char *name, *text, *wanted;
};

/* A map of the kernel's functions @names, which have spaces between them, and of @modules. */
struct textmap *asking_map(const char *names, const GPtrArray *modules);

/* The watches of one option; or NULL. */
GPtrArray *asking_resolve(struct resolver *resolver, const char *option, GError **err);

/* The option @text gives "MODULE FUNCTION ARGUMENT+OFFSET/SIZE ...;" a watch, then the notes. */
void asking_check_option(struct resolver *resolver, const struct asking *asking);

/* The function @text gives its suggestion's text and a comma, which must parse back; or "". */
void asking_check_suggestion(struct resolver *resolver, const struct asking *asking,
			     const char *module);

void asking_add_tests(const char *group, const struct asking *rows, size_t count,
		      GTestDataFunc test);
