#include "model/errata.h"

#include "base/macros.h"

void errata_note(errata_set *met, erratum_id id)
{
    if (met)
        met->bits[id / 64] |= UINT64_C(1) << (id % 64);
}

bool errata_have(errata_set set, size_t id)
{
    return (set.bits[id / 64] >> (id % 64)) & 1;
}

bool errata_are_any(errata_set set)
{
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(set.bits); i++)
        any |= set.bits[i];
    return any != 0;
}

void errata_add_all(errata_set *total, errata_set more)
{
    for (size_t i = 0; i < COUNT_OF(more.bits); i++)
        total->bits[i] |= more.bits[i];
}

errata_set errata_since(errata_set set, size_t revision)
{
    errata_set later = {0};
    for (size_t id = 0; id < LIMIT_ERRATA; id++)
        if (errata_have(set, id) && errata[id].revision > revision)
            errata_note(&later, (erratum_id)id);
    return later;
}

bool errata_exist_since(size_t revision)
{
    for (size_t id = 0; id < LIMIT_ERRATA; id++)
        if (errata[id].revision > revision)
            return true;
    return false;
}
