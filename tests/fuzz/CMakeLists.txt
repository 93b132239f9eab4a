file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(REDOWEAVE_FUZZ) # As ./run configures it.
    add_executable(fuzzer ${sources})
    target_link_libraries(fuzzer PRIVATE redoweave_engine)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    return()
endif()

# In other builds PagesTest replays the fuzzers' seeds, and libFuzzer's entry is only compiled.
list(FILTER sources EXCLUDE REGEX "/Entry\\.cpp$")
target_sources(engine_tests PRIVATE ${sources})
add_library(redoweave_fuzz_entry OBJECT Entry.cpp)
target_link_libraries(redoweave_fuzz_entry PRIVATE redoweave_engine)
