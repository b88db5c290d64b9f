/* A small document for a brief. It is judged by the policy before it is said to pass. */
#pragma once

#include "gate/brief/outline.h"

typedef struct {
    const value *document; /* NULL if there is none */
    bool passes;
} found_example;

/* The document of a test that is meant to pass, if the policy itself holds that as a table or as
 * JSON. Otherwise NULL: a test's file is never read, so it cannot reach an agent this way. */
const value *example_of_test(outliner *made, const policy_test *test);

/* Finds the first document that passes among the policy's own tests, those that it inherits, and
 * two made from the outline. If none passes, it gives the first of them. */
found_example example_find(outliner *made, moment as_of);
