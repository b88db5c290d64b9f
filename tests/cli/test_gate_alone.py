"""vetbox-gate asks the system for files, memory and the time, and for nothing else."""

import re
import subprocess

from support import BUILD

GATE = BUILD / "vetbox-gate"


def names(text):
    return set(text.split())


# What vetbox's own code may use. All are of ISO C or POSIX, and none starts a process or a thread.
# Add a name only if the same is true of it.
STANDARD = names("""
    memchr memcmp memcpy memmem memmove memset stpcpy strchr strcmp strcpy strcspn strlen strncmp
    strpbrk strrchr strspn strstr snprintf vsnprintf qsort
    acos asin atan atan2 cos exp fabs floor fmax fmin fmod frexp ldexp log log10 pow sin sqrt tan
    strtod
    aligned_alloc calloc free malloc mprotect realloc
    close fchmod fclose fcntl fileno fstat fsync getcwd isatty linkat lseek lstat mkdir mkstemp open
    closedir opendir poll read readdir rename stat tmpfile umask unlink write
    freelocale iconv iconv_close iconv_open newlocale strerror strerror_l
    clock_gettime localtime_r strftime time
    environ exit getrlimit raise sigaction sigaddset sigaltstack sigemptyset signal sigprocmask
""")

# What compilers and the C library's headers put in by themselves.
IMPLIED = names("""
    __ctype_b_loc __ctype_tolower_loc __cxa_finalize __environ __errno_location __gmon_start__
    __libc_start_main __stack_chk_fail __stack_chk_guard __sysv_signal _GLOBAL_OFFSET_TABLE_
    _ITM_deregisterTMCloneTable _ITM_registerTMCloneTable bcmp
""")

# What the system's builds of expat, PCRE2 and the others use where they are linked in.
# The locks and mappings are those of PCRE2's compiler to machine code, which vetbox never calls.
OF_LIBRARIES = names("""
    __assert_fail abort arc4random_buf ferror fopen fprintf fputc fputs fread fseek fseeko ftell
    ftello fwrite getenv madvise mmap munmap posix_madvise pthread_mutex_lock pthread_mutex_unlock
    secure_getenv stderr strdup strtoul sysconf
""")

NOT_OF_THE_C_LIBRARY = re.compile(
    r"nettle_|pcre2_|utf8proc_|XML_|yaml_|inflate|crc32|__\w+ti[34]$|__(a|t|ub)san_"
)


def plain_name(symbol):
    """The C library has checked, 64-bit and newer forms of a function under related names."""
    name = re.sub(r"^__(\w+)_(chk|2)$|^__isoc\d\d_(\w+)$", r"\1\3", symbol.partition("@")[0])
    return name.removesuffix("64")


def symbols(*arguments):
    listing = subprocess.check_output(["nm", "--format=just-symbols", *arguments], text=True)
    found = [line for line in listing.split() if not line.endswith(":")]
    return {plain_name(each) for each in found if not NOT_OF_THE_C_LIBRARY.match(each)}


def test_its_own_code_uses_only_standard_functions():
    parts = [BUILD / "libgate.a", *(BUILD / "vetbox-gate.p").glob("*.o")]
    used = symbols("--undefined-only", *parts) - symbols("--defined-only", "--extern-only", *parts)
    assert "read" in used
    assert used - STANDARD - IMPLIED == set()


def test_the_command_imports_nothing_else():
    imported = symbols("--dynamic", "--undefined-only", GATE)
    assert "read" in imported
    assert imported - STANDARD - IMPLIED - OF_LIBRARIES == set()


def test_the_lists_hold_nothing_that_starts_a_process_or_a_thread_or_is_of_linux():
    starts = r"v?fork|clone3?|f?exec\w+|posix_spawn\w*|system|popen|pthread_create|thrd_create"
    of_linux = (
        r"syscall|prctl|unshare|setns|u?mount2?|sched_\w+|epoll_\w+|\w+fd(_create)?|seccomp\w*"
    )
    allowed = STANDARD | IMPLIED | OF_LIBRARIES
    assert [name for name in allowed if re.fullmatch(f"{starts}|{of_linux}", name)] == []
