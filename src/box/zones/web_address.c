#include "box/zones/web_address.h"

#include "base/pieces.h"

static bool is_visible(char byte)
{
    return byte > ' ' && byte < 0x7f;
}

static bool is_in_authority(char byte)
{
    return byte != '/';
}

bool web_address_parse(const char *text, web_address *address, fault *error)
{
    span rest = span_of(text);
    span scheme = span_take_until(&rest, ':');
    *address = (web_address){.is_secure = span_equals_ignoring_case(scheme, SPAN("https"))};
    if (!(address->is_secure || span_equals_ignoring_case(scheme, SPAN("http"))) ||
        !span_take(&rest, "//"))
        return fault_set(error, "it must start with http:// or https://");
    span authority = span_take_while(&rest, is_in_authority);
    const char *at = memrchr(authority.bytes, '@', authority.length);
    if (at) {
        address->login = span_between(authority.bytes, at);
        authority = span_after(authority, address->login.length + 1);
    }
    if (!host_parse(authority, &address->host))
        return fault_set(error, "it has no plain host, with or without a port, after its scheme");
    if (!address->host.port)
        address->host.port = address->is_secure ? 443 : 80;
    address->origin = span_between(text, rest.bytes);
    address->path = span_take_while(&rest, is_visible);
    while (address->path.length && address->path.bytes[address->path.length - 1] == '/')
        address->path.length--;
    return (!rest.length && !strpbrk(address->path.bytes, "?#")) ||
           fault_set(error, "its path must be plain ASCII, with no space, ? or #");
}

bool web_add_decoded(buffer *out, span text)
{
    for (size_t i = 0; i < text.length; i++) {
        int64_t byte = (unsigned char)text.bytes[i];
        if (byte == '%') {
            byte = i + 2 < text.length ? ascii_fixed_number(text.bytes + i + 1, 2, 16) : -1;
            i += 2;
        }
        if (byte < 0)
            return false;
        buffer_add_byte(out, (char)byte);
    }
    return true;
}
