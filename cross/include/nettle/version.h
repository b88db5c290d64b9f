/* Nettle's configure script would write this. It is the version of requirements/cross.sources. */
#pragma once

#define NETTLE_VERSION_MAJOR 3
#define NETTLE_VERSION_MINOR 8
