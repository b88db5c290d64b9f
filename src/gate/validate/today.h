/* The one place where the gate reads the clock. It lies above evaluation, which must not. */
#pragma once

#include "base/date.h"
#include "base/error.h"

/* Returns today's date in the local time zone. */
moment moment_today(void);

/* Reads what a user gave for the setting called `name`: a plain date, or the word today. */
bool moment_read_as_of(const char *name, const char *typed, moment *as_of, fault *error);
