/*
 * Judges who the run talks to. It may talk to itself and to other machines, but a local daemon
 * could change anything for it.
 */
#pragma once
#include "gate/changes/judgement.h"

struct sockets;

/* A log is taken to be from this machine, whose addresses are the local ones. */
struct sockets *sockets_new(void);
void sockets_free(struct sockets *sockets);

/* For the effects from EFFECT_LISTEN on. Whether it is forbidden. */
bool sockets_judge(struct sockets *sockets, const struct judgement *judgement);

/* Once the run is over. */
void sockets_finish(struct sockets *sockets, struct offences *offences);

/* The addresses of other machines, in a row, or NULL for none. The caller frees it. */
char *sockets_remote(const struct sockets *sockets);
