#include "box/commands/options.h"

#include "base/pieces.h"

bool set_has(name_set set, span name)
{
    return set && span_is_among(name, set);
}

static bool takes_value(const option_reader *reader, span name)
{
    for (size_t i = 0; i < COUNT_OF(reader->with_value); i++)
        if (set_has(reader->with_value[i], name))
            return true;
    return false;
}

static const char *take_word(option_reader *reader)
{
    return *reader->rest ? *reader->rest++ : "";
}

static option take_short(option_reader *reader)
{
    reader->short_name[0] = '-';
    reader->short_name[1] = *reader->cluster++;
    option found = {{reader->short_name, 2}, ""};
    bool needs_value = takes_value(reader, found.name);
    if (needs_value || set_has(reader->with_attached_value, found.name)) {
        found.value = *reader->cluster || !needs_value ? reader->cluster : take_word(reader);
        reader->cluster = NULL;
    }
    return found;
}

static option take_long(option_reader *reader, const char *word)
{
    span name = {word, strcspn(word, "=")};
    if (word[name.length])
        return (option){name, word + name.length + 1};
    return (option){name, takes_value(reader, name) ? take_word(reader) : ""};
}

bool option_next(option_reader *reader, option *found)
{
    while (!reader->cluster || !*reader->cluster) {
        if (!*reader->rest)
            return false;
        const char *word = take_word(reader);
        if (reader->has_only_operands || word[0] != '-' || !word[1]) {
            *found = (option){SPAN(""), word};
            return true;
        }
        if (word[1] != '-') {
            reader->cluster = word + 1;
        } else if (!word[2]) {
            reader->has_only_operands = true;
        } else {
            *found = take_long(reader, word);
            return true;
        }
    }
    *found = take_short(reader);
    return true;
}
