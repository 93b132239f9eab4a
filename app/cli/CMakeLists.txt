find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(redoweave-cli ${sources})
redoweave_strict(redoweave-cli)
target_link_libraries(redoweave-cli PRIVATE redoweave_runtime redoweave_demo CLI11::CLI11 PkgConfig::httplib)
# Optimising these two header-only libraries takes longer than they will ever run.
set_source_files_properties(main.cpp Json.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS REDOWEAVE_VERSION="${PROJECT_VERSION}")
