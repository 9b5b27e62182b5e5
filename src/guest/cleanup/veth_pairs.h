/*
 * A program can bridge its veth pairs into a loop. The frames that then circle for ever slow the
 * whole kernel so much that it takes minutes to tear their namespace down.
 */
#pragma once

/* Takes down the far ends of the pairs, in the thread's network namespace. */
void veth_pairs_take_down(void);
