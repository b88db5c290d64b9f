#pragma once

#include "model/registry.h"

extern const registry builtin_registry;
