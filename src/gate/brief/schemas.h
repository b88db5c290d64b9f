/* An outline as JSON Schema. */
#pragma once

#include "formats/builder.h"
#include "gate/brief/outline.h"

/* A schema of draft 2020-12 that every passing document meets. */
value sure_schema_of(const outliner *made, tree_builder *out);

/* A schema within what the structured outputs of both OpenAI and Anthropic take. It fails if the
 * document cannot be described so. */
bool strict_schema_of(const outliner *made, tree_builder *out, value *result, fault *error);

/* The name of one sort in JSON Schema. */
value schema_type_name(const tree_builder *out, sort one);

/* The schema that only null meets. */
value schema_of_null(tree_builder *out);

/* Puts the keyword `pattern`, if JSON Schema's dialect reads the pattern as vetbox does. With
 * `may_narrow` it may match less there, as \d does, which is then only 0 to 9. */
void schema_put_pattern(tree_builder *out, span pattern, bool may_narrow);

/* Puts `enum`, with null among the choices or not. */
void schema_put_choices(tree_builder *out, const value *allowed, bool has_null);
