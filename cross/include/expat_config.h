/* Expat's configure script would write this. The features are those of Debian's build. */
#pragma once

#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_NS 1

/* Where the salt of its hash tables comes from. */
#ifdef __linux__
#define HAVE_GETRANDOM 1
#else
#define HAVE_ARC4RANDOM_BUF 1
#endif
