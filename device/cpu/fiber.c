/* Fibers on a short x86-64 stack switch, or on swapcontext elsewhere, which pays a system call for each switch. */
#include "device/cpu/fiber.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#define LEAVING_STACK(saved, bottom, bytes) __sanitizer_start_switch_fiber(saved, bottom, bytes)
#define ENTERED_STACK(saved, from_bottom, from_bytes) __sanitizer_finish_switch_fiber(saved, from_bottom, from_bytes)
#else
#define LEAVING_STACK(saved, bottom, bytes) (void)(saved)
#define ENTERED_STACK(saved, from_bottom, from_bytes) (void)(saved)
#endif

enum { STACK_BYTES = 192 * 1024, GUARD_BYTES = 64 * 1024, CACHE_LINE_BYTES = 64, STAGGER_LINES = 509 };

#if defined(__x86_64__) && !defined(PORTABLE_FIBERS)
typedef void *context; /* a stack pointer, above which lie the callee-saved registers and a return address */

void switch_context(context *from, const context *to);
__asm__(".pushsection .text\n"
        ".type switch_context, @function\n"
        "switch_context:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi)\n"
        "mov (%rsi), %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        ".popsection");

static void make_context(context *fresh, char *stack, size_t bytes, void (*entry)(void))
{
    enum { SAVED_REGISTERS = 6 };
    uintptr_t *return_address = (uintptr_t *)(stack + bytes) - 2; /* leaves the stack aligned as after a call */
    *return_address = (uintptr_t)entry;
    *fresh = return_address - SAVED_REGISTERS;
}
#else
#include <ucontext.h>
typedef ucontext_t context;

static void switch_context(context *from, const context *to)
{
    swapcontext(from, to);
}

static void make_context(context *fresh, char *stack, size_t bytes, void (*entry)(void))
{
    getcontext(fresh);
    fresh->uc_stack.ss_sp = stack;
    fresh->uc_stack.ss_size = bytes;
    makecontext(fresh, entry, 0);
}
#endif

struct fiber {
    context saved;
    const void *stack;
    size_t stack_bytes;
    void (*entry)(void);
};

static fiber host, *running = &host, *previous;

static void start(void)
{
    ENTERED_STACK(NULL, &previous->stack, &previous->stack_bytes);
    running->entry();
}

fiber *fiber_create(void (*entry)(void))
{
    static size_t created;
    char *memory = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fiber *fresh = malloc(sizeof *fresh);
    if (memory == MAP_FAILED || !fresh || mprotect(memory, GUARD_BYTES, PROT_NONE) != 0) {
        perror("emulator: no memory for a thread's stack");
        abort();
    }
    /* Staggered tops keep the stacks from all competing for the same cache sets. */
    const size_t bytes = STACK_BYTES - created++ * 7 % STAGGER_LINES * CACHE_LINE_BYTES;
    *fresh = (fiber){.stack = memory + GUARD_BYTES, .stack_bytes = bytes, .entry = entry};
    make_context(&fresh->saved, memory + GUARD_BYTES, bytes, start);
    return fresh;
}

void fiber_switch(fiber *target)
{
    void *sanitizer_state = NULL;
    previous = running;
    running = target ? target : &host;
    LEAVING_STACK(&sanitizer_state, running->stack, running->stack_bytes);
    switch_context(&previous->saved, &running->saved);
    ENTERED_STACK(sanitizer_state, &previous->stack, &previous->stack_bytes);
}
