/* The names of Rust functions, which the kernel prints as the compiler mangled them. */
#pragma once

/*
 * The path of the function, such as "pen::refill" or "<pen::Pen as kernel::Device>::open", without
 * what differs between builds or within one function: hashes, closures and its own type arguments.
 * @symbol is mangled in the v0 or the legacy way, or demangled already. Returns NULL if it is not
 * Rust's, or is damaged. The caller frees the result.
 */
char *rust_function_name(const char *symbol);
