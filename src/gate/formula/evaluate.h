/* Computing one formula from its tree. */
#pragma once

#include "gate/formula/evaluation.h"

/* Indexes the functions by name. Returns false when memory runs out. */
bool evaluate_start(evaluation *run);

/* Computes the formula in hand. Its result may be an area or a matrix. */
operand evaluate_formula(evaluation *run);
