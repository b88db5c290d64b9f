#include "gate/code/junit_reader.h"

#include "base/pieces.h"
#include "base/stack.h"
#include "base/text.h"
#include "formats/builder.h"
#include "formats/decode.h"
#include "formats/xml.h"

#define SUITES "testsuites testsuite"

/* The name of the test that stands for a failure of a suite as a whole. */
#define WHOLE_SUITE "(suite)"

/* Elements that say nothing of a result. A flaky test failed at first, and then passed. */
#define REMARKS "properties property system-out system-err attachments"
#define REMARKS_ON_TEST REMARKS " flakyFailure flakyError warning"

/* A test's result, from the best to the worst. */
typedef enum { TEST_PASSED, TEST_SKIPPED, TEST_FAILED } test_status;

typedef struct {
    span name, classname, message;
    test_status status;
} test_case;

typedef struct {
    span text;
    tree_builder out;
    size_t failures; /* among the tests so far */
    fault *error;
} junit_reader;

static bool is_suite(const xml_element *element)
{
    return span_is_among(element->name, SUITES);
}

static position place_of(const junit_reader *in, const xml_element *element)
{
    return position_at(in->text, element->offset);
}

static bool refuse_element(const junit_reader *in, const xml_element *element)
{
    return fault_at(in->error, place_of(in, element),
                    "<%s> is not known inside <%s>, and may hold a result",
                    text_show(element->name).text, text_show(element->parent->name).text);
}

static void put_copy(tree_builder *out, span key, span text)
{
    buffer_add(&out->spelling, text);
    builder_put(out, key, builder_spelt(out, VALUE_TEXT));
}

/* Adds a test to the tree. `element` is where the test is reported, and `suite` what holds it. */
static bool add_test(junit_reader *in, const xml_element *suite, const xml_element *element,
                     test_case test)
{
    static const char *const statuses[] = {"passed", "skipped", "failed"};
    span group = test.classname.length ? test.classname : xml_attribute(suite, "name");
    if (!test.classname.length && group.length > LIMIT_SUITE_NAME_BYTES)
        return fault_at(in->error, place_of(in, suite),
                        "the name of this suite is longer than the limit of %d bytes",
                        LIMIT_SUITE_NAME_BYTES);
    tree_builder *out = &in->out;
    out->offset = element->offset;
    size_t mark = builder_open(out);
    buffer_add(&out->spelling, group);
    buffer_add_string(&out->spelling, group.length ? "::" : "");
    put_copy(out, SPAN("id"), test.name);
    put_copy(out, SPAN("name"), test.name);
    put_copy(out, SPAN("classname"), test.classname);
    builder_put(out, SPAN("status"), builder_text(out, span_of(statuses[test.status])));
    if (test.message.length)
        put_copy(out, SPAN("message"), test.message);
    else
        builder_put(out, SPAN("message"), builder_null(out));
    builder_add(out, builder_close_object(out, mark));
    in->failures += test.status == TEST_FAILED;
    return true;
}

static span message_of(const xml_element *element)
{
    span message = span_trimmed(xml_attribute(element, "message"));
    return message.length ? message : span_trimmed(element->text);
}

static void worsen(test_case *test, test_status status, span message)
{
    if (status > test->status || (status == test->status && !test->message.length)) {
        test->status = status;
        test->message = message;
    }
}

/* CTest and GoogleTest, among others, give a result in an attribute. */
static bool read_status(const junit_reader *in, const xml_element *element, const char *attribute,
                        test_case *test)
{
    static const char *const words[] = {
        [TEST_PASSED] = "passed pass success successful ok run completed flaky",
        [TEST_SKIPPED] = "skipped skip ignored disabled notrun suppressed pending todo untested",
        [TEST_FAILED] = "failed fail failure error errored broken timeout timedout aborted",
    };
    span word = xml_attribute(element, attribute);
    for (test_status status = TEST_PASSED; status <= TEST_FAILED; status++) {
        if (span_is_among_ignoring_case(word, words[status])) {
            worsen(test, status, SPAN(""));
            return true;
        }
    }
    return !word.length || fault_at(in->error, place_of(in, element),
                                    "the %s %s does not say whether this test passed", attribute,
                                    text_quote(word).text);
}

static bool read_case(junit_reader *in, const xml_element *element)
{
    test_case test = {.name = xml_attribute(element, "name"),
                      .classname = xml_attribute(element, "classname")};
    for (const xml_element *child = element->first_child; child; child = child->next) {
        if (span_is_among(child->name, "failure error rerunFailure rerunError"))
            worsen(&test, TEST_FAILED, message_of(child));
        else if (xml_is(child, "skipped"))
            worsen(&test, TEST_SKIPPED, message_of(child));
        else if (!span_is_among(child->name, REMARKS_ON_TEST))
            return refuse_element(in, child);
    }
    /* pytest leaves such a case for the test during which it was stopped. */
    if (!test.name.length && !test.classname.length)
        worsen(&test, TEST_SKIPPED, SPAN("it has no name, so it may not have run to its end"));
    return read_status(in, element, "status", &test) && read_status(in, element, "result", &test) &&
           add_test(in, element->parent, element, test);
}

static bool add_suite_failure(junit_reader *in, const xml_element *suite,
                              const xml_element *element, span message)
{
    return add_test(in, suite, element,
                    (test_case){SPAN(WHOLE_SUITE), SPAN(""), message, TEST_FAILED});
}

/* Adds a failure for a suite that counts one which none of its tests shows. A file that does not
 * compile has no test to blame, and some runners then only count it. */
static bool hold_to_count(junit_reader *in, const xml_element *suite, const char *attribute,
                          size_t failures_before)
{
    span text = span_trimmed(xml_attribute(suite, attribute));
    int64_t count = 0;
    if (text.length && (!span_take_number(&text, &count) || text.length))
        return fault_at(in->error, place_of(in, suite), "'%s' must be a count, but is %s",
                        attribute, text_quote(xml_attribute(suite, attribute)).text);
    return !count || in->failures > failures_before ||
           add_suite_failure(in, suite, suite,
                             SPAN("the suite counts a failure or an error that none of its tests "
                                  "shows"));
}

OWN_FRAME static bool read_other_child(junit_reader *in, const xml_element *child)
{
    if (xml_is(child, "testcase"))
        return read_case(in, child);
    if (span_is_among(child->name, "failure error"))
        return add_suite_failure(in, child->parent, child, message_of(child));
    return span_is_among(child->name, REMARKS " skipped") || refuse_element(in, child);
}

OWN_FRAME static bool hold_to_counts(junit_reader *in, const xml_element *suite,
                                     size_t failures_before)
{
    return hold_to_count(in, suite, "failures", failures_before) &&
           hold_to_count(in, suite, "errors", failures_before);
}

/* The parser of XML limits the depth of this recursion. */
static bool read_suite(junit_reader *in, const xml_element *suite)
{
    size_t failures_before = in->failures;
    for (const xml_element *child = suite->first_child; child; child = child->next)
        if (!(is_suite(child) ? read_suite(in, child) : read_other_child(in, child)))
            return false;
    return hold_to_counts(in, suite, failures_before);
}

static bool check_root(void *reader, const xml_element *root)
{
    const junit_reader *in = reader;
    return is_suite(root) ||
           fault_at(in->error, place_of(in, root),
                    "the root is <%s>, but that of JUnit XML is <testsuites> or <testsuite>",
                    text_show(root->name).text);
}

static bool read_root(void *reader, const xml_element *root)
{
    return read_suite(reader, root);
}

static bool is_allowed_in_xml(char byte)
{
    return (unsigned char)byte >= ' ' || ascii_is_space(byte);
}

/* jest-junit copies the control characters of a failure's message, which XML forbids. Each becomes
 * a question mark, so positions stay as they are. */
static bool mask_controls(span *text, arena *pool, fault *error)
{
    span rest = *text;
    span_take_while(&rest, is_allowed_in_xml);
    if (!rest.length)
        return true;
    char *copy = arena_string(pool, *text);
    if (!copy)
        return fault_out_of_memory(error);
    for (size_t i = 0; i < text->length; i++)
        if (!is_allowed_in_xml(copy[i]))
            copy[i] = '?';
    text->bytes = copy;
    return true;
}

bool junit_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    const char *encoding = options.encoding ? options.encoding : encoding_of_mark(bytes);
    if ((encoding && !decode_text(bytes, encoding, pool, &bytes, error)) ||
        !mask_controls(&bytes, pool, error))
        return false;
    result->source.text = bytes;
    junit_reader in = {.text = bytes, .out.pool = pool, .error = error};
    xml_visitor visitor = {check_root,         read_root, 0, &in, .is_utf8 = encoding != NULL,
                           .skips_lines = true};
    size_t mark = builder_open(&in.out);
    bool ok = xml_read_bytes(&visitor, bytes, error);
    in.out.offset = 0;
    builder_put(&in.out, SPAN("tests"), builder_close_list(&in.out, mark));
    result->root = builder_close_object(&in.out, mark);
    return builder_finish(&in.out, error) && ok;
}

static void pass_beyond(span *text, span end)
{
    const char *found = memmem(text->bytes, text->length, end.bytes, end.length);
    *text = span_after(*text, found ? (size_t)(found - text->bytes) + end.length : text->length);
}

/* This looks at the bytes and does not parse them, since a parser could run out of memory and so
 * change the format of a file. NULs are left out so that the tags of UTF-16 are seen too. */
bool junit_recognises(span bytes)
{
    char head[4096];
    span text = {head, 0};
    for (size_t i = 0; i < bytes.length && i < sizeof head; i++)
        if (bytes.bytes[i])
            head[text.length++] = bytes.bytes[i];
    pass_beyond(&text, SPAN("<"));
    while (span_first(text) == '?' || span_starts_with(text, SPAN("!--"))) {
        pass_beyond(&text, span_first(text) == '?' ? SPAN("?>") : SPAN("-->"));
        pass_beyond(&text, SPAN("<"));
    }
    return span_is_among(span_take_while(&text, ascii_is_letter), SUITES);
}
