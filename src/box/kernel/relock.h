/* Keeps the locks of a lasting box in place. A lock is a mount on one file or folder. It is lost
 * when someone outside replaces that file, as editors and git do, and a file that is new has none.
 */
#pragma once

#include "box/kernel/supervisor.h"

/* Has init mount each lock that the box had at its start, or that a new box would have now, and
 * that is not there. */
bool relock(const supervisor *self, fault *error);

/* Has init mount only the missing locks that the box had at its start, which is quicker.
 * `is_any_gone` says whether the file of one is gone. The caller must then call again from time to
 * time, since nothing tells when a file comes back. */
bool relock_first(const supervisor *self, bool *is_any_gone, fault *error);
