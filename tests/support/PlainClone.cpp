// Qt starts a process with a clone() that shares the parent's memory. The thread sanitizer takes it for a fork and
// switches itself off for the child, which is then the parent's thread too: it sees none of that thread's locks again.

#ifdef __SANITIZE_THREAD__

extern "C" int __clone(int (*run)(void*), void* stack, int flags, void* argument, int* parent, void* tls, int* child);

extern "C" int clone(int (*run)(void*), void* stack, int flags, void* argument, int* parent, void* tls, int* child) {
    return __clone(run, stack, flags, argument, parent, tls, child);
}

#endif
