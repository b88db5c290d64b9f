/* file_open_temporary() has a file to itself, because the WebAssembly module has no tmpfile() and
 * defines the function in another way. */
#include "base/system/file.h"

#include <fcntl.h>
#include <stdio.h>

int file_open_temporary(void)
{
    FILE *file = tmpfile();
    if (!file)
        return -1;
    int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    fclose(file);
    return descriptor;
}
