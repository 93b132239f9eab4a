# The engine links the SQLite library in any case, for its rules and queues.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(redoweave_engine PRIVATE ${sources})
