/* Loop devices that let go of their file when their last user does. */
#pragma once

/* From now to the end of the program, a file may be as large as a disk. */
void loop_allow_large_files(void);

/* Puts the memory @file behind a free device, and returns that, open for reading; or -1. */
int loop_attach(int file, unsigned flags);
