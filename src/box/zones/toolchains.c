#include "box/zones/toolchains.h"

static const char *const variables[] = {
    "VIRTUAL_ENV",           "CONDA_PREFIX", "PYENV_ROOT",  "PYENV_VERSION",
    "UV_PYTHON_INSTALL_DIR", "NVM_DIR",      "RUSTUP_HOME",
};

bool toolchains_add_variable_names(const plan *reach, arena *pool, name_list *names)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (sandbox_variable(reach->zones, variables[i]) && !names_have(names, variables[i]) &&
            !names_add(names, pool, variables[i]))
            return false;
    return true;
}
