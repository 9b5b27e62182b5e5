/* Generates and mutates blobs, strings and file names. Only a glob leaves the worker's folder. */
#pragma once
#include "prog/generate/builder.h"

void buffer_fill(struct builder *builder, struct arg *arg);
void buffer_mutate(struct builder *builder, struct arg *arg);
