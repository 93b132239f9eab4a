# ./run builds the fuzzers with libFuzzer. Here FuzzerTest replays their seeds, and their entry is only compiled.
target_sources(engine_tests PRIVATE LcrFuzzer.cpp LineFuzzer.cpp Mining.cpp PagesFuzzer.cpp WalFuzzer.cpp)
add_library(redoweave_fuzz_entry OBJECT Entry.cpp)
target_link_libraries(redoweave_fuzz_entry PRIVATE redoweave_engine)
