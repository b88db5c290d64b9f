/* This folder has the tests in C: what cannot be reached through the command, or needs an allocator
 * that fails. Start with this header, which every test_*.c shares: cmocka, and an allocator that
 * counts blocks and fails on request. The programs without that prefix serve the tests in
 * Python. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Lets `count` allocations succeed and fails the next one, once. A negative count fails none. */
void fail_allocation_after(long count);

/* The same, but all later ones fail too. */
void fail_all_allocations_after(long count);

bool allocation_has_failed(void);
long allocations_made(void);
long live_blocks(void);

/* A path in a folder of the test's own. It is removed after each test. */
const char *scratch_path(void);

int harness_set_up(void **state);

/* Fails the test if it leaked, or left a temporary file behind. */
int harness_tear_down(void **state);

#define TEST(function) cmocka_unit_test_setup_teardown(function, harness_set_up, harness_tear_down)
