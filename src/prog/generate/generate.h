/* Generates new programs. Only the seed decides the outcome. */
#pragma once
#include "prog/generate/choice_table.h"

struct builder;

/* A program of about @length calls. */
struct prog *prog_generate(const struct choice_table *table, struct rng *rng, size_t length);

/* The same, around the chosen call @first. */
struct prog *prog_generate_from(const struct choice_table *table, struct rng *rng,
				const struct syscall *first, size_t length);

/* @syscall, which is the last call, after only the calls that make what it needs. */
struct prog *prog_generate_call(const struct choice_table *table, struct rng *rng,
				const struct syscall *syscall);

/* The last step of generation and mutation. Seldom, it makes a call async or unprivileged. */
void generate_call_properties(struct builder *builder);
