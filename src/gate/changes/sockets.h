/* Whom the run talks to: itself, another machine, or a local daemon, which may change anything. */
#pragma once
#include "gate/changes/judgement.h"

struct sockets;

/* @owner is as in struct event_scope. */
struct sockets *sockets_new(int owner);
void sockets_free(struct sockets *sockets);

/* For an EFFECT_LISTEN, EFFECT_CONNECT or EFFECT_SEND. Whether it is forbidden. */
bool sockets_judge(struct sockets *sockets, const struct judgement *judgement);

/* The addresses of other machines, in a row, or NULL for none. The caller frees it. */
char *sockets_remote(const struct sockets *sockets);
