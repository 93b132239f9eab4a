cmake_minimum_required(VERSION 3.25)
project(Redoweave VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${PROJECT_SOURCE_DIR}/.ci/ccache)
endif()

set(REDOWEAVE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")
if(REDOWEAVE_SANITIZE)
    add_compile_options(-fsanitize=${REDOWEAVE_SANITIZE} -fno-sanitize-recover=all -g1)
    add_link_options(-fsanitize=${REDOWEAVE_SANITIZE})
endif()

option(REDOWEAVE_WINDOW "Build the window and the tests, which alone need Qt" ON)
option(REDOWEAVE_FUZZ "Build the fuzzers with libFuzzer, in place of the tests" OFF)

find_package(Threads REQUIRED)
find_package(SQLite3 3.40 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_library(CCTZ cctz REQUIRED)
# Only the headers of these two are used: Toml.cpp configures its own copy of the parser.
find_path(TOMLPLUSPLUS toml++/toml.h REQUIRED)
find_path(RAPIDJSON rapidjson/encodedstream.h REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(crypto REQUIRED IMPORTED_TARGET libcrypto>=3)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
if(REDOWEAVE_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Widgets Svg PrintSupport LinguistTools Test)
endif()

# Product code includes by path from the root and compiles with warnings as errors.
function(redoweave_strict target)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wnon-virtual-dtor
                                             -Woverloaded-virtual -Wno-missing-field-initializers -Werror)
endfunction()

# Precompiles the headers that most of a target's sources include, and any others that are named.
function(redoweave_precompile target)
    target_precompile_headers(${target} PRIVATE <algorithm> <atomic> <chrono> <condition_variable> <deque> <filesystem>
                              <functional> <map> <memory> <mutex> <optional> <set> <string> <thread> <unordered_map>
                              <variant> <vector> <fmt/format.h> <engine/base/Error.h> <engine/model/Lcr.h>
                              <engine/topology/Topology.h> ${ARGN})
endfunction()
set(CMAKE_PCH_PROLOGUE "") # It would mark ours as the system's headers, in which nothing is reported.

add_subdirectory(engine)
if(REDOWEAVE_WINDOW)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(resources/package)

include(CTest)
if(REDOWEAVE_FUZZ)
    add_subdirectory(tests/fuzz)
elseif(BUILD_TESTING AND REDOWEAVE_WINDOW)
    add_subdirectory(tests)
endif()
