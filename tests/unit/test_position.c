/* Turning an offset into a line and a column. */
#include "harness.h"

#include "base/position.h"

static void assert_position(position found, uint32_t line, uint32_t column)
{
    assert_int_equal(found.line, line);
    assert_int_equal(found.column, column);
}

static void counts_characters_and_every_kind_of_line_end(void **state)
{
    (void)state;
    span text = SPAN("\xef\xbb\xbf"
                     "a\xc3\xa9z\r\nb\rc\nd");
    assert_position(position_at(text, 3), 1, 1);
    assert_position(position_at(text, 6), 1, 3);
    assert_position(position_at(text, 9), 2, 1);
    assert_position(position_at(text, 11), 3, 1);
    assert_position(position_at(text, text.length), 4, 2);
}

static void locator_agrees_in_any_order(void **state)
{
    (void)state;
    buffer text = {0};
    for (size_t line = 0; line < 40; line++) {
        for (size_t i = 0; i < line * 3; i++)
            buffer_add(&text, SPAN("\xe2\x82\xac,"));
        buffer_add_string(&text, line % 2 ? "\r\n" : "\n");
    }
    locator index = {.source = buffer_span(&text)};
    for (size_t step = 0; step <= text.length; step++) {
        size_t offset = step * 7919 % (text.length + 1);
        position expected = position_at(index.source, offset);
        assert_position(locator_find(&index, offset), expected.line, expected.column);
    }
    locator_free(&index);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(counts_characters_and_every_kind_of_line_end),
                                       TEST(locator_agrees_in_any_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
