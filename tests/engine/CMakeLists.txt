redoweave_tests(engine_tests ${CMAKE_CURRENT_SOURCE_DIR} redoweave_engine)
