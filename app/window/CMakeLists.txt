add_executable(redoweave main.cpp)
redoweave_strict(redoweave)
target_compile_definitions(redoweave PRIVATE REDOWEAVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(redoweave PRIVATE redoweave_ui redoweave_demo)
