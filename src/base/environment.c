#include "base/environment.h"

#include <string.h>

const char *environment_get(char *const *environment, const char *name)
{
    size_t length = strlen(name);
    for (char *const *each = environment; *each; each++)
        if (strncmp(*each, name, length) == 0 && (*each)[length] == '=')
            return (*each)[length + 1] ? *each + length + 1 : NULL;
    return NULL;
}
