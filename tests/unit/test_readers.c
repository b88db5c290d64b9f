/* The two seams between reading and judging: the table of readers, and derived values. */
#include "harness.h"

#include "gate/readers/readers.h"
#include "model/derived.h"

static bool names_a_permit(span bytes)
{
    return span_starts_with(bytes, SPAN("<permit"));
}

static void contents_decide_between_readers_of_one_extension(void **state)
{
    (void)state;
    static const input_format formats[] = {
        {"permit", .extensions = {"xml"}, .recognises = names_a_permit},
        {"other", .extensions = {"xml"}},
        {0},
    };
    assert_ptr_equal(input_format_find(formats, "a.XML", SPAN("<permit/>")), &formats[0]);
    assert_ptr_equal(input_format_find(formats, "a.xml", SPAN("<Project/>")), &formats[1]);
    assert_null(input_format_find(formats, "a.txt", SPAN("<permit/>")));
}

static void no_reader_is_hidden_by_an_earlier_one(void **state)
{
    (void)state;
    for (const input_format *format = input_formats; format->name; format++) {
        assert_ptr_equal(input_format_named(span_of(format->name)), format);
        assert_int_equal(format->read_cells != NULL, format->family == FAMILY_SHEET);
        for (const char *const *each = format->extensions; *each && !format->recognises; each++) {
            buffer path = {0};
            buffer_printf(&path, "a.%s", *each);
            assert_ptr_equal(input_format_find(input_formats, buffer_string(&path), SPAN("")),
                             format);
            buffer_free(&path);
        }
    }
}

static int computations;

static bool give_root(derivation *from, const value **result, fault *error)
{
    (void)error;
    computations++;
    *result = &from->document->root;
    return true;
}

static bool refuse(derivation *from, const value **result, fault *error)
{
    (void)from;
    *result = NULL;
    computations++;
    return fault_set(error, "it has a loop");
}

static void a_derived_value_is_computed_once_even_if_that_fails(void **state)
{
    (void)state;
    static const derived_spec sound = {"sound", .compute = give_root};
    static const derived_spec broken = {"broken", .compute = refuse};
    arena pool = {0};
    reading document = {0};
    derivation derived = {&document, .pool = &pool};
    for (int use = 0; use < 3; use++) {
        const value *result;
        fault error = {0};
        assert_true(derived_get(&derived, &sound, &result, &error));
        assert_ptr_equal(result, &document.root);
        assert_false(derived_get(&derived, &broken, &result, &error));
        assert_string_equal(error.message, "it has a loop");
    }
    assert_int_equal(computations, 2);
    arena_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(contents_decide_between_readers_of_one_extension),
        TEST(no_reader_is_hidden_by_an_earlier_one),
        TEST(a_derived_value_is_computed_once_even_if_that_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
