/* The registry of the checks and auditors that vetbox comes with. */
#pragma once

#include "model/registry.h"

extern const registry builtin_registry;
