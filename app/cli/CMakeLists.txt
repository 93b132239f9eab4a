find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(redoweave-cli ${sources})
redoweave_strict(redoweave-cli)
redoweave_precompile(redoweave-cli <engine/runtime/Session.h>)
# The command line only asks and prints, so more optimisation would only slow the build.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
target_link_libraries(redoweave-cli PRIVATE redoweave_engine redoweave_demo CLI11::CLI11 PkgConfig::httplib)
# Optimising these two header-only libraries takes longer than they will ever run.
set_source_files_properties(main.cpp output/Json.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(main.cpp ManPage.cpp PROPERTIES COMPILE_DEFINITIONS REDOWEAVE_VERSION="${PROJECT_VERSION}")

add_custom_command(TARGET redoweave-cli POST_BUILD COMMAND redoweave-cli --man-page > redoweave-cli.1
                   BYPRODUCTS redoweave-cli.1)
