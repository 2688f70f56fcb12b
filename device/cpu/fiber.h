/* Coroutines with stacks of their own. A fiber lives as long as the process. */
#pragma once

typedef struct fiber fiber;

/* `entry` must never return. */
fiber *fiber_create(void (*entry)(void));
/* Goes on in another fiber, or for NULL in the thread that first switched. Returns when something switches back. */
void fiber_switch(fiber *target);
