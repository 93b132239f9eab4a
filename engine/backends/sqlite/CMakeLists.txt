# The engine links the SQLite library in any case, for its rules and queues.
