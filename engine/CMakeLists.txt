# Lets the compiler inline within a file, although the code is position-independent.
string(APPEND CMAKE_CXX_FLAGS_RELEASE " -fno-semantic-interposition")

# One library, which links no Qt. LayeringTest keeps its folders in order.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/engine/backends/[^/]+/")
add_library(redoweave_engine STATIC ${sources})
redoweave_strict(redoweave_engine)
target_link_libraries(redoweave_engine PUBLIC Threads::Threads SQLite::SQLite3 fmt::fmt PkgConfig::xxhash ${CCTZ}
                      nlohmann_json::nlohmann_json PkgConfig::nats PkgConfig::zstd)
add_subdirectory(backends)
